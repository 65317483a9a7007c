"""The functions of RFC 7748, by chords and tangents rather than by its ladder."""

from dataclasses import dataclass

from reference.prime_curve import PrimeCurve


@dataclass(frozen=True)
class MontgomeryCurve:
    """y^2 = x^3 + ax^2 + x, with its twist."""

    prime: int
    a: int
    base: int | None = None
    cofactor: int = 1

    @property
    def bits(self):
        return self.prime.bit_length()

    @property
    def size(self):
        return -(-self.bits // 8)

    def multiply(self, k, u):
        """The x of k times a point whose x is u; zero for infinity."""
        p, a = self.prime, self.a
        # (u, 1) is on t y^2 = x^3 + ax^2 + x, and x -> t (x + a / 3) takes that to a short form.
        t = (u**3 + a * u * u + u) % p
        if t == 0:
            return u % p * (k % 2)
        shift = a * pow(3, -1, p)
        short = PrimeCurve(p, t * t * (1 - a * shift) % p, t**3 * (2 * shift**3 - shift) % p)
        point = short.multiply(k, (t * (u + shift) % p, t * t % p))
        return (point[0] * pow(t, -1, p) - shift) % p if point else 0

    def clamp(self, k):
        return k % (1 << self.bits) & -self.cofactor | 1 << self.bits - 1

    def function(self, k, u):
        """On byte strings."""
        k, u = (int.from_bytes(string, "little") for string in (k, u))
        return self.multiply(self.clamp(k), u % (1 << self.bits)).to_bytes(self.size, "little")


X25519 = MontgomeryCurve(2**255 - 19, 486662, base=9, cofactor=8)
X448 = MontgomeryCurve(2**448 - 2**224 - 1, 156326, base=5, cofactor=4)
