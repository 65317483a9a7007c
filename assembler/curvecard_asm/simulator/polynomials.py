"""Polynomials over GF(2). Bit i of an int is the coefficient of t^i."""

from functools import lru_cache


def divide(a: int, modulus: int) -> tuple[int, int]:
    """Quotient and remainder."""
    quotient = 0
    while (excess := a.bit_length() - modulus.bit_length()) >= 0:
        quotient ^= 1 << excess
        a ^= modulus << excess
    return quotient, a


def multiply(a: int, b: int, modulus: int) -> int:
    """Horner's rule, four bits at a time. `a` is of lower degree than the modulus."""
    degree, multiples, cancel = modulus.bit_length() - 1, _multiples(a), _by_overflow(modulus)
    product = 0
    for shift in range(b.bit_length() // 4 * 4, -1, -4):
        product = product << 4 ^ multiples[b >> shift & 15]
        product ^= cancel[product >> degree]
    return product


def invert(a: int, modulus: int) -> int | None:
    """None if the two have a common factor."""
    # Each remainder is its cofactor times a.
    remainder, cofactor, other, other_cofactor = a, 1, modulus, 0
    while remainder:
        while (excess := other.bit_length() - remainder.bit_length()) >= 0:
            other ^= remainder << excess
            other_cofactor ^= cofactor << excess
        remainder, cofactor, other, other_cofactor = other, other_cofactor, remainder, cofactor
    return divide(other_cofactor, modulus)[1] if other == 1 else None


def _multiples(a: int) -> list[int]:
    multiples = [0]
    for shift in range(4):
        multiples += [multiple ^ a << shift for multiple in multiples]
    return multiples


@lru_cache(maxsize=256)
def _by_overflow(modulus: int) -> list[int]:
    """Entry h is the multiple of the modulus that has h from the modulus's degree up."""
    return sorted(_multiples(modulus))
