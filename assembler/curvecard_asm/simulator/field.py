"""`MUL` and `DIV` in the field that RC, RM, RF and RQ describe."""

from functools import cached_property

from curvecard_abi import ABI, Config
from curvecard_asm.simulator import polynomials
from curvecard_asm.simulator.job import StopError

_DIGIT = ABI["digit_bits"]
_PATHS = {path.value: name for name, path in ABI.enums["path"].values.items()}
_FIELD_WORDS = 1 << 16


class UndefinedError(Exception):
    """The architecture gives this operation no meaning."""


class Field:
    def __init__(self, config: Config, word: int, modulus: int, fold: int, quotient: int) -> None:
        """Raises `StopError` for a bad field word. Wrong constants spoil only what reads them."""
        path, self.degree = divmod(word % _FIELD_WORDS, 1 << ABI["field_degree_bits"])
        named = (ABI.named_fields[name] for name in config.named_fields)
        self._wired = next((f.polynomial for f in named if f.degree == self.degree), None)
        if self.degree >= config.width:
            raise StopError("too_wide")
        if path not in _PATHS or not self.degree or (_PATHS[path] == "named" and not self._wired):
            raise StopError("bad_field")
        self.path = _PATHS[path]
        self.digits = -(-self.degree // _DIGIT)
        self._bits = self.degree if self.path == "named" else self.digits * _DIGIT
        self._modulus, self._fold, self._quotient = modulus, fold, quotient

    def multiply(self, a: int, b: int) -> int:
        self._check_range(a, b)
        return polynomials.multiply(a, b, self._product_modulus)

    def divide(self, divisor: int, dividend: int) -> int:
        self._check_range(divisor, dividend)
        modulus = self._polynomial
        inverse = polynomials.invert(divisor, modulus) if divisor else 0
        if inverse is None:
            raise UndefinedError("the divisor is not all zeros, and has no inverse modulo RM")
        return polynomials.multiply(inverse, dividend, modulus)

    def _check_range(self, a: int, b: int) -> None:
        if (a | b) >> self._bits:
            raise UndefinedError(f"an operand is not below t^{self._bits}")

    @property
    def _polynomial(self) -> int:
        modulus = self._modulus
        fits = modulus >> self.degree == 1 and modulus & 1
        if not fits or (self.path == "named" and modulus != self._wired):
            raise UndefinedError("RM does not belong to the field in RC")
        return modulus

    @cached_property
    def _product_modulus(self) -> int:
        if self.path == "named" and self._wired:
            return self._wired
        aligned = self._polynomial << self._bits - self.degree
        if self._fold != aligned ^ 1 << self._bits:
            raise UndefinedError("RF does not belong to RM")
        if self.path == "sparse" and self._fold >> self._bits - _DIGIT > 1:
            raise UndefinedError("RM is too dense for the sparse path")
        barrett, _ = polynomials.divide(1 << self.degree + _DIGIT, self._modulus)
        if self.path == "dense" and self._quotient != barrett:
            raise UndefinedError("RQ does not belong to RM")
        return aligned
