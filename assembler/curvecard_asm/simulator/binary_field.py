"""Arithmetic modulo a polynomial over GF(2)."""

from functools import cached_property

from curvecard_abi import ABI
from curvecard_asm.simulator import polynomials
from curvecard_asm.simulator.job import UndefinedError

_DIGIT = ABI["digit_bits"]


class BinaryField:
    def __init__(
        self, path: str, degree: int, modulus: int, fold: int = 0, quotient: int = 0, wired: int = 0
    ) -> None:
        self.path, self.degree = path, degree
        self.digits = -(-degree // _DIGIT)
        self._bits = degree if wired else self.digits * _DIGIT
        self._modulus, self._fold, self._quotient, self._wired = modulus, fold, quotient, wired

    def add(self, a: int, b: int) -> int:
        return a ^ b

    subtract = add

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
        if not fits or (self._wired and modulus != self._wired):
            raise UndefinedError("RM does not belong to the field in RC")
        return modulus

    @cached_property
    def _product_modulus(self) -> int:
        if self._wired:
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
