"""Curves as users give them: by name, or in a TOML or PEM file. docs/curves.md has the formats."""

import difflib
import re
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path

from curvecard import libcrypto
from curvecard.library import Curve, CurvecardError, Parameters

MOST_FILE_BYTES = 64 * 1024

_NUMBER_KEYS = [field.name for field in fields(Parameters)]
_KEYS = [*_NUMBER_KEYS, "prime", "name", "group_id"]
_REQUIRED = ["polynomial", "a", "b"]
_NEEDS = {"gx": "gy", "gy": "gx", "cofactor": "order"}
_COUNTS = ["order", "cofactor", "group_id"]  # Unlike polynomials, often written in decimal.
_PRIME = "curves over prime fields are not served"


@dataclass(frozen=True)
class CurveFile:
    parameters: Parameters
    curve: Curve
    name: str | None = None
    group_id: int | None = None


def find_curve(name_or_path: str) -> tuple[str, Curve]:
    """A curve and what to call it. A name wins over a file of that name: write ./NAME for that."""
    if libcrypto.curve_nid(name_or_path):
        try:
            return libcrypto.openssl_name(name_or_path), Curve(name_or_path)
        except CurvecardError as error:
            raise CurvecardError(f"{name_or_path}: {error}") from error
    try:
        file = load_curve_file(Path(name_or_path))
    except CurvecardError as error:
        if not isinstance(error.__cause__, FileNotFoundError):
            raise
        raise CurvecardError(
            f"unknown curve '{name_or_path}': neither a name from 'curvecard curves' nor a file"
        ) from error
    return file.name or name_or_path, file.curve


def load_curve_file(path: Path) -> CurveFile:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_FILE_BYTES + 1)
        return _parse(data)
    except OSError as error:
        raise CurvecardError(f"{path}: {error.strerror}") from error
    except (CurvecardError, ValueError) as error:
        raise CurvecardError(f"{path}: {error}") from error


def _parse(data: bytes) -> CurveFile:
    if len(data) > MOST_FILE_BYTES:
        raise ValueError(f"a curve file has at most {MOST_FILE_BYTES} bytes")
    if b"\0" in data:
        raise ValueError("this is not UTF-8 text: save it as UTF-8, or convert DER to PEM")
    # Only comments can hold anything but ASCII, so their encoding does not matter.
    lines = b"".join(line.strip() + b"\n" for line in data.splitlines())
    text = lines.decode("utf-8-sig", "replace")
    return _parse_pem(text) if re.search("(?m)^-----BEGIN ", text) else _parse_toml(text)


def _parse_pem(text: str) -> CurveFile:
    if "-----BEGIN EC PARAMETERS-----" not in text:
        raise ValueError("this PEM file has no EC PARAMETERS block")
    try:
        group = libcrypto.Group.from_pem(re.sub("\n+", "\n", text).encode())
    except libcrypto.OpenSslError as error:
        raise ValueError(f"bad EC PARAMETERS: {error}") from error
    if group.is_prime:
        raise ValueError(_PRIME)
    parameters = group.parameters()
    return CurveFile(parameters, Curve(parameters))


def _parse_toml(text: str) -> CurveFile:
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"not valid TOML: {error}") from error
    except RecursionError as error:
        raise ValueError("a curve file has no nested values") from error
    _check_keys(table)
    parameters = Parameters(
        **{key: _number(key, table[key]) for key in _NUMBER_KEYS if key in table}
    )
    return CurveFile(parameters, Curve(parameters), _name(table), _group_id(table))


def _check_keys(table: dict[str, object]) -> None:
    for key in table:
        if key not in _KEYS:
            close = difflib.get_close_matches(key.lower(), _KEYS, 1)
            hint = f"did you mean '{close[0]}'?" if close else f"the keys are {', '.join(_KEYS)}"
            raise ValueError(f"unknown key {key!r}: {hint}")
    if "prime" in table:
        raise ValueError(
            "give 'polynomial' or 'prime', not both" if "polynomial" in table else _PRIME
        )
    for key in _REQUIRED:
        if key not in table:
            raise ValueError(f"missing key '{key}'")
    for key, needed in _NEEDS.items():
        if key in table and needed not in table:
            raise ValueError(f"missing key '{needed}', which '{key}' needs")


def _number(key: str, value: object) -> int:
    if type(value) is int and value >= 0:
        return value
    digits = re.sub(r"[\s:_]", "", value) if isinstance(value, str) else ""
    if not re.fullmatch("(0[xX])?[0-9a-fA-F]+", digits):
        raise ValueError(f"'{key}' must be a hex string such as \"0x1f\", or a whole number from 0")
    if key in _COUNTS and re.fullmatch("[1-9][0-9]+", str(value).strip()):
        raise ValueError(
            f"'{key}' could be hex or decimal: write \"0x{digits}\", or {digits} without quotes"
        )
    return int(digits, 16)


def _name(table: dict[str, object]) -> str | None:
    name = table.get("name")
    if name is None or (isinstance(name, str) and re.fullmatch(r"(?a)\w[\w.-]{0,62}", name)):
        return name
    raise ValueError(
        "'name' must be 1 to 63 ASCII letters, digits, '_', '.' or '-', the last two not first"
    )


def _group_id(table: dict[str, object]) -> int | None:
    if "group_id" not in table:
        return None
    group_id = _number("group_id", table["group_id"])
    if not 1 <= group_id <= 0xFFFF:
        raise ValueError("'group_id' must be from 1 to 0xffff")
    return group_id
