"""What the command line needs from OpenSSL itself: its curves, its PEM reader and its speed."""

import os
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from ctypes import CDLL, POINTER, Structure, c_char_p, c_int, c_size_t, c_ulong, c_void_p
from ctypes import create_string_buffer as new_buffer
from dataclasses import dataclass
from functools import cache
from typing import Self

from curvecard.library import CurvecardError, Parameters, Point
from curvecard.library_c import Prototypes, lib, load, to_bytes

_p = c_void_p


class _BuiltinCurve(Structure):
    _fields_ = (("nid", c_int), ("comment", c_char_p))


_PROTOTYPES: Prototypes = {
    "BIO_new_mem_buf": (_p, [c_char_p, c_int]),
    "BIO_free": (c_int, [_p]),
    "BN_bin2bn": (_p, [c_char_p, c_int, _p]),
    "BN_bn2bin": (c_int, [_p, c_char_p]),
    "BN_num_bits": (c_int, [_p]),
    "BN_free": (None, [_p]),
    "EC_get_builtin_curves": (c_size_t, [POINTER(_BuiltinCurve), c_size_t]),
    "EC_curve_nid2nist": (c_char_p, [c_int]),
    "EC_GROUP_new_by_curve_name": (_p, [c_int]),
    "EC_GROUP_new_curve_GF2m": (_p, [_p, _p, _p, _p]),
    "EC_GROUP_set_generator": (c_int, [_p, _p, _p, _p]),
    "EC_GROUP_get_field_type": (c_int, [_p]),
    "EC_GROUP_get_curve": (c_int, [_p, _p, _p, _p, _p]),
    "EC_GROUP_get0_generator": (_p, [_p]),
    "EC_GROUP_get0_order": (_p, [_p]),
    "EC_GROUP_get0_cofactor": (_p, [_p]),
    "EC_GROUP_free": (None, [_p]),
    "EC_POINT_new": (_p, [_p]),
    "EC_POINT_set_affine_coordinates": (c_int, [_p, _p, _p, _p, _p]),
    "EC_POINT_get_affine_coordinates": (c_int, [_p, _p, _p, _p, _p]),
    "EC_POINT_is_at_infinity": (c_int, [_p, _p]),
    "EC_POINT_mul": (c_int, [_p, _p, _p, _p, _p, _p]),
    "EC_POINT_free": (None, [_p]),
    "ERR_get_error": (c_ulong, []),
    "ERR_clear_error": (None, []),
    "ERR_reason_error_string": (c_char_p, [c_ulong]),
    "OBJ_nid2sn": (c_char_p, [c_int]),
    "PEM_read_bio_ECPKParameters": (_p, [_p, _p, _p, _p]),
}


@cache
def _crypto() -> CDLL:
    return load(_PROTOTYPES)


class OpenSslError(CurvecardError):
    """Carries the first reason in OpenSSL's error queue."""

    def __init__(self) -> None:
        reason = _crypto().ERR_reason_error_string(_crypto().ERR_get_error())
        _crypto().ERR_clear_error()
        super().__init__(f"OpenSSL says: {(reason or b'unknown error').decode()}")


def _require(result: int | None) -> int:
    if not result:
        raise OpenSslError
    return result


@dataclass(frozen=True)
class CurveName:
    openssl: str
    nist: str | None


def builtin_curves() -> Iterator[CurveName]:
    curves = (_BuiltinCurve * _crypto().EC_get_builtin_curves(None, 0))()
    _crypto().EC_get_builtin_curves(curves, len(curves))
    for curve in curves:
        nist = _crypto().EC_curve_nid2nist(curve.nid)
        yield CurveName(_crypto().OBJ_nid2sn(curve.nid).decode(), nist and nist.decode())


def curve_nid(name: str) -> int:
    """Zero if no curve has this name."""
    return int(lib().curvecard_curve_nid(os.fsencode(name)))


def openssl_name(name: str) -> str:
    return str(_crypto().OBJ_nid2sn(curve_nid(name)).decode())


class _Scratch(ExitStack):
    """OpenSSL's numbers and points, for the length of a `with` block."""

    def number(self, value: int = 0) -> int:
        data = to_bytes(value)
        number = _require(_crypto().BN_bin2bn(data, len(data), None))
        self.callback(_crypto().BN_free, number)
        return number

    def point(self, group: int, value: Point | None = None) -> int:
        point = _require(_crypto().EC_POINT_new(group))
        self.callback(_crypto().EC_POINT_free, point)
        if value:
            x, y = map(self.number, value)
            _require(_crypto().EC_POINT_set_affine_coordinates(group, point, x, y, None))
        return point

    def coordinates(self, group: int, point: int) -> Point:
        x, y = self.number(), self.number()
        _require(_crypto().EC_POINT_get_affine_coordinates(group, point, x, y, None))
        return _to_int(x), _to_int(y)


def _to_int(number: int) -> int:
    data = new_buffer((_crypto().BN_num_bits(number) + 7) // 8)
    _crypto().BN_bn2bin(number, data)
    return int.from_bytes(data.raw)


class Group:
    """An EC_GROUP."""

    def __init__(self, handle: int | None) -> None:
        self._handle = _require(handle)
        weakref.finalize(self, _crypto().EC_GROUP_free, handle)

    @classmethod
    def from_name(cls, name: str) -> Self:
        return cls(_crypto().EC_GROUP_new_by_curve_name(curve_nid(name)))

    @classmethod
    def from_pem(cls, pem: bytes) -> Self:
        source = _require(_crypto().BIO_new_mem_buf(pem, len(pem)))
        try:
            return cls(_crypto().PEM_read_bio_ECPKParameters(source, None, None, b""))
        finally:
            _crypto().BIO_free(source)

    @classmethod
    def from_parameters(cls, given: Parameters, generator: Point) -> Self:
        """OpenSSL takes trinomials and pentanomials only."""
        with _Scratch() as scratch:
            equation = map(scratch.number, (given.polynomial, given.a, given.b))
            group = cls(_crypto().EC_GROUP_new_curve_GF2m(*equation, None))
            if given.order:
                point = scratch.point(group._handle, generator)
                sizes = map(scratch.number, (given.order, given.cofactor or 0))
                _require(_crypto().EC_GROUP_set_generator(group._handle, point, *sizes))
            return group

    @property
    def is_prime(self) -> bool:
        field_type = _crypto().EC_GROUP_get_field_type(self._handle)
        return bool(_crypto().OBJ_nid2sn(field_type) == b"prime-field")

    def parameters(self) -> Parameters:
        group = self._handle
        with _Scratch() as scratch:
            equation = scratch.number(), scratch.number(), scratch.number()
            _require(_crypto().EC_GROUP_get_curve(group, *equation, None))
            polynomial, a, b = map(_to_int, equation)
            gx, gy = scratch.coordinates(group, _crypto().EC_GROUP_get0_generator(group))
        order = _to_int(_crypto().EC_GROUP_get0_order(group))
        cofactor = _to_int(_crypto().EC_GROUP_get0_cofactor(group))
        return Parameters(polynomial, a, b, gx, gy, order, cofactor or None)

    def multiply(self, k: int, point: Point) -> Point | None:
        """None is the point at infinity."""
        group = self._handle
        with _Scratch() as scratch:
            result, base = scratch.point(group), scratch.point(group, point)
            _require(_crypto().EC_POINT_mul(group, result, None, base, scratch.number(k), None))
            if _crypto().EC_POINT_is_at_infinity(group, result):
                return None
            return scratch.coordinates(group, result)

    def multiplications_per_second(
        self, inputs: Sequence[tuple[int, Point]], seconds: float
    ) -> float:
        """Goes round the inputs for this much of the thread's CPU time."""
        group, multiply = self._handle, _crypto().EC_POINT_mul
        with _Scratch() as scratch:
            result = scratch.point(group)
            loaded = [(scratch.point(group, point), scratch.number(k)) for k, point in inputs]
            count, start = 0, time.thread_time()
            while (elapsed := time.thread_time() - start) < seconds:
                for point, k in loaded:
                    _require(multiply(group, result, None, point, k, None))
                count += len(loaded)
        return count / elapsed
