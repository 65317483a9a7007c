"""y^2 = x^3 + ax + b in affine coordinates. A point is (x, y), or None for infinity."""

from dataclasses import dataclass

from reference.group import Group


def is_probable_prime(n):
    return n > 1 and all(n == base or pow(base, n - 1, n) == 1 for base in (2, 3, 5, 7, 11, 13))


def square_root(value, p):
    """One of the roots, or None. By Cipolla's method: (t + w)^((p + 1) / 2), w^2 = t^2 - value."""
    value %= p
    if pow(value, (p - 1) // 2, p) != 1:
        return None if value else 0
    t = next(t for t in range(p) if pow(t * t - value, (p - 1) // 2, p) == p - 1)
    w2, real, imaginary = t * t - value, 1, 0
    for bit in f"{(p + 1) // 2:b}":
        real, imaginary = (real * real + imaginary * imaginary * w2) % p, 2 * real * imaginary % p
        if bit == "1":
            real, imaginary = (real * t + imaginary * w2) % p, (real + imaginary * t) % p
    return real


@dataclass(frozen=True)
class PrimeCurve(Group):
    prime: int
    a: int
    b: int
    generator: tuple[int, int] | None = None
    order: int | None = None
    cofactor: int | None = None

    @property
    def degree(self):
        """Bits in a coordinate."""
        return self.prime.bit_length()

    @property
    def is_singular(self):
        return (4 * self.a**3 + 27 * self.b**2) % self.prime == 0

    def contains(self, point):
        if point is None:
            return True
        x, y = point
        return max(point) < self.prime and (x**3 + self.a * x + self.b - y * y) % self.prime == 0

    def negate(self, point):
        return point and (point[0], -point[1] % self.prime)

    def add(self, p, q):
        if p is None or q is None:
            return p or q
        if q == self.negate(p):
            return None
        (x1, y1), (x2, y2) = p, q
        rise, run = (3 * x1 * x1 + self.a, 2 * y1) if p == q else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.prime) % self.prime
        x3 = (slope * slope - x1 - x2) % self.prime
        return x3, (slope * (x1 - x3) - y1) % self.prime

    def lift(self, x):
        """One of the points with this x, or None if there is none."""
        y = square_root(x**3 + self.a * x + self.b, self.prime)
        return None if y is None else (x, y)

    def points(self):
        """All but infinity."""
        lifted = filter(None, map(self.lift, range(self.prime)))
        return sorted({each for point in lifted for each in (point, self.negate(point))})

    def random_point(self, rng):
        """Any point but infinity; not confined to the subgroup."""
        for _ in range(1000):
            if point := self.lift(rng.randrange(self.prime)):
                return self.negate(point) if rng.getrandbits(1) else point
        raise ValueError("the curve has only one point")


def random_prime(rng, bits):
    """An odd one."""
    while not is_probable_prime(candidate := rng.getrandbits(bits) | 1 << bits - 1 | 1):
        pass
    return candidate


def random_prime_curve(rng, prime):
    while (curve := PrimeCurve(prime, rng.randrange(prime), rng.randrange(prime))).is_singular:
        pass
    return curve
