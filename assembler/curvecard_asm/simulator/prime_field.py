"""Arithmetic modulo a prime."""

from functools import cached_property

from curvecard_abi import ABI
from curvecard_abi.spec import NamedPrime
from curvecard_asm.simulator.job import UndefinedError

_DIGIT = ABI["digit_bits"]


class PrimeField:
    def __init__(
        self,
        width: int,
        degree: int,
        modulus: int,
        quotient: int = 0,
        wired: NamedPrime | None = None,
    ) -> None:
        self.path = "named_prime" if wired else "prime"
        self.degree = degree
        self.digits = max(ABI["prime_digits_min"], degree // _DIGIT + 1)
        self._bits = self.digits * _DIGIT
        self._ones = (1 << width) - 1
        self._modulus, self._quotient, self._wired = modulus, quotient, wired

    def add(self, a: int, b: int) -> int:
        return self._subtract_once(a + b)

    def subtract(self, a: int, b: int) -> int:
        return a - b + (self._modulus if a < b else 0) & self._ones

    def multiply(self, a: int, b: int) -> int:
        if (a | b) >> self._bits:
            raise UndefinedError(f"an operand is not below 2^{self._bits}")
        if self._wired and not self._wired.montgomery:
            return a * b % self._prime
        multiple = a * b * self._negated_inverse & (1 << self._bits) - 1
        return self._subtract_once(a * b + multiple * self._prime >> self._bits)

    def divide(self, divisor: int, dividend: int) -> int:
        prime = self._prime
        if max(divisor, dividend) >= prime:
            raise UndefinedError("an operand is not below RM")
        try:
            return dividend * pow(divisor, -1, prime) % prime if divisor else 0
        except ValueError:
            raise UndefinedError("the divisor is not zero, and has no inverse modulo RM") from None

    def _subtract_once(self, value: int) -> int:
        return value - (self._modulus if value >= self._modulus else 0) & self._ones

    @cached_property
    def _prime(self) -> int:
        modulus = self._modulus
        fits = modulus & 1 and not modulus >> self.degree + 1
        if not fits or (self._wired and modulus != self._wired.prime):
            raise UndefinedError("RM does not belong to the field in RC")
        return modulus

    @cached_property
    def _negated_inverse(self) -> int:
        inverse = pow(-self._prime, -1, 1 << self._bits)
        if not self._wired and self._quotient != inverse:
            raise UndefinedError("RQ does not belong to RM")
        return inverse
