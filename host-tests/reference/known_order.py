"""Curves over arbitrary fields whose number of points is known."""

from dataclasses import replace

from reference import gf2
from reference.binary_curve import BinaryCurve, random_curve
from reference.prime_curve import PrimeCurve, is_probable_prime, random_prime_curve

# Discriminants of class number one, and their j-invariants.
_J_INVARIANTS = {11: -(32**3), 19: -(96**3), 43: -(960**3), 67: -(5280**3), 163: -(640320**3)}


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


def _with_largest_subgroup(rng, curve, points):
    primes = [n for n in range(3, points + 1) if points % n == 0 and is_probable_prime(n)]
    if primes and points % primes[-1] ** 2:
        return _with_subgroup(rng, curve, primes[-1], points // primes[-1])
    return None


def counted_curve(rng, polynomial):
    """A random curve over a field that is small enough to count its points one by one."""
    while True:
        curve = random_curve(rng, polynomial)
        points = 2 + 2 * sum(curve.lift(x) is not None for x in range(1, 1 << curve.degree))
        if found := _with_largest_subgroup(rng, curve, points):
            return found


def counted_prime_curve(rng, prime):
    """The same over a small prime field."""
    while True:
        curve = random_prime_curve(rng, prime)
        if found := _with_largest_subgroup(rng, curve, 1 + len(curve.points())):
            return found


def complex_multiplication_curve(rng, bits, cofactors=range(1, 13)):
    """A curve over a random prime of that length, 24 bits or more.

    If 4p = t^2 + Dv^2, the curves with D's j-invariant have p + 1 - t or p + 1 + t points.
    """
    while True:
        discriminant, j = rng.choice(list(_J_INVARIANTS.items()))
        t, v = rng.getrandbits(bits // 2 + 1), rng.getrandbits(bits // 2 - 2)
        p, rest = divmod(t * t + discriminant * v * v, 4)
        points = p + 1 - t
        if rest or p.bit_length() != bits or p % 2 == 0 or not is_probable_prime(p):
            continue
        fitting = [h for h in cofactors if points % h == 0 and is_probable_prime(points // h)]
        while fitting:
            twist, c = rng.randrange(1, p), j * pow(1728 - j, -1, p)
            curve = PrimeCurve(p, 3 * c * twist**2 % p, 2 * c * twist**3 % p)
            if curve.multiply(points, curve.random_point(rng)) is None:
                return _with_subgroup(rng, curve, points // fitting[0], fitting[0])
