"""The field in which a user's program runs, and the operands that follow from it or its curve."""

import re
from dataclasses import dataclass

from curvecard.curve_file import find_curve
from curvecard.library import Curve, CurvecardError, Parameters
from curvecard_abi import ABI, Config

BEAT_BITS = 8 * ABI["beat_bytes"]

_FIELD_OPERANDS = (*ABI.field_operands, "align", "excess_mask")


@dataclass(frozen=True)
class Domain:
    label: str
    # For a bare field, any curve over it: libcurvecard derives a field's constants from a curve.
    curve: Curve
    path: str
    is_curve: bool

    @property
    def field_word(self) -> int:
        return ABI.enums["path"][self.path] << ABI["field_degree_bits"] | self.curve.field_bits

    @property
    def least_beats(self) -> int:
        """Operands must hold the polynomial."""
        return self.curve.field_bits // BEAT_BITS + 1

    def operand(self, name: str, beats: int) -> int | None:
        if self.is_curve or name in _FIELD_OPERANDS:
            return self.curve.operand(name, self.path, beats)
        return None

    def supplies(self, name: str) -> bool:
        return self.operand(name, self.least_beats) is not None


def curve_domain(name_or_path: str, config: Config, generic: bool) -> Domain:
    label, curve = find_curve(name_or_path)
    return Domain(label, curve, _path(curve, config, generic), is_curve=True)


def field_domain(text: str, config: Config, generic: bool) -> Domain:
    try:
        curve = Curve(Parameters(_polynomial(text, config), a=0, b=1))
    except CurvecardError as error:
        raise CurvecardError(f"--field: {error}") from error
    return Domain("the field", curve, _path(curve, config, generic), is_curve=False)


def _path(curve: Curve, config: Config, generic: bool) -> str:
    info = {
        "units": config.unit_mask,
        "width": config.width,
        "named_fields": config.named_field_mask,
    }
    return curve.path(info, generic)


def _polynomial(text: str, config: Config) -> int:
    text = text.strip().lower()
    if text in ABI.named_fields:
        return ABI.named_fields[text].polynomial
    if re.fullmatch("0x[0-9a-f]+", text):
        return int(text, 16)
    if not re.fullmatch(r"[0-9]{1,9}(\s*,\s*[0-9]{1,9})+", text):
        raise CurvecardError(
            f"expected {', '.join(ABI.named_fields)}, a polynomial's exponents such as 113,9,0, "
            "or its bits after 0x"
        )
    exponents = [int(exponent) for exponent in text.split(",")]
    if len(set(exponents)) < len(exponents):
        raise CurvecardError("an exponent is given twice")
    if max(exponents) >= config.width:
        raise CurvecardError(f"the field is too wide: its degree is above {config.width - 1}")
    return sum(1 << exponent for exponent in exponents)
