"""Curves over arbitrary polynomials whose number of points is known."""

from dataclasses import replace

from reference import gf2
from reference.binary_curve import BinaryCurve, random_curve


def is_probable_prime(n):
    return n > 1 and all(n == base or pow(base, n - 1, n) == 1 for base in (2, 3, 5, 7, 11, 13))


def _with_subgroup(rng, curve, order, cofactor):
    generator = None
    while generator is None:
        generator = curve.multiply(cofactor, curve.random_point(rng))
    return replace(curve, generator=generator, order=order, cofactor=cofactor)


def koblitz_curve(rng, polynomial, a):
    """b = 1 and a in GF(2), so Weil's recurrence counts the points in any field. The degree must
    be one at which that count is a prime times 2 (a = 1) or times 4 (a = 0)."""
    m, sign = gf2.degree(polynomial), 1 if a else -1
    previous, frobenius_trace = 2, sign
    for _ in range(m - 1):
        previous, frobenius_trace = frobenius_trace, sign * frobenius_trace - 2 * previous
    cofactor = 2 if a else 4
    order = (2**m + 1 - frobenius_trace) // cofactor
    assert is_probable_prime(order)
    return _with_subgroup(rng, BinaryCurve(polynomial, a, 1), order, cofactor)


def counted_curve(rng, polynomial):
    """A random curve over a field that is small enough to count its points one by one."""
    while True:
        curve = random_curve(rng, polynomial)
        points = 2 + 2 * sum(curve.lift(x) is not None for x in range(1, 1 << curve.degree))
        primes = [n for n in range(3, points) if points % n == 0 and is_probable_prime(n)]
        if primes and points % primes[-1] ** 2:
            return _with_subgroup(rng, curve, primes[-1], points // primes[-1])
