"""y^2 + xy = x^3 + ax^2 + b in affine coordinates. A point is (x, y), or None for infinity."""

from dataclasses import dataclass

from reference import gf2
from reference.group import Group


@dataclass(frozen=True)
class BinaryCurve(Group):
    polynomial: int
    a: int
    b: int
    generator: tuple[int, int] | None = None
    order: int | None = None
    cofactor: int | None = None

    @property
    def degree(self):
        return gf2.degree(self.polynomial)

    @property
    def point_of_order_two(self):
        return 0, gf2.sqrt(self.b, self.polynomial)

    def _mul(self, a, b):
        return gf2.mul(a, b, self.polynomial)

    def _div(self, a, b):
        return self._mul(a, gf2.inverse(b, self.polynomial))

    def _square(self, a):
        return gf2.square(a, self.polynomial)

    def contains(self, point):
        if point is None:
            return True
        x, y = point
        if (x | y) >> self.degree:
            return False
        return self._mul(y, x ^ y) == self._mul(self._square(x), x ^ self.a) ^ self.b

    def negate(self, point):
        return point and (point[0], point[0] ^ point[1])

    def add(self, p, q):
        if p is None or q is None:
            return p or q
        if q == self.negate(p):
            return None
        (x1, y1), (x2, y2) = p, q
        slope = x1 ^ self._div(y1, x1) if p == q else self._div(y1 ^ y2, x1 ^ x2)
        x3 = self._square(slope) ^ slope ^ x1 ^ x2 ^ self.a
        return x3, self._mul(slope, x1 ^ x3) ^ x3 ^ y1

    def lift(self, x):
        """One of the points with this x, or None if there is none."""
        if x == 0:
            return self.point_of_order_two
        z = gf2.solve_quadratic(x ^ self.a ^ self._div(self.b, self._square(x)), self.polynomial)
        return None if z is None else (x, self._mul(x, z))

    def random_point(self, rng):
        """Any point but infinity and that of order two; not confined to the subgroup."""
        for _ in range(1000):
            if point := self.lift(rng.randrange(1, 1 << self.degree)):
                return self.negate(point) if rng.getrandbits(1) else point
        raise ValueError("the curve has only two points")


def random_curve(rng, polynomial):
    size = 1 << gf2.degree(polynomial)
    return BinaryCurve(polynomial, rng.randrange(size), rng.randrange(1, size))
