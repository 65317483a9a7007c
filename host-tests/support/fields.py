"""Binary fields as the card sees them, worked out from abi.toml's definitions and the reference."""

from dataclasses import dataclass

from curvecard_abi import ABI
from reference import gf2
from support import records
from support.configs import CONFIGS

DIGIT = ABI["digit_bits"]


@dataclass(frozen=True)
class Field:
    polynomial: int
    path: str

    @property
    def degree(self):
        return gf2.degree(self.polynomial)

    @property
    def digits(self):
        return -(-self.degree // DIGIT)

    @property
    def bits(self):
        """The size of operands and of products."""
        return self.degree if self.path == "named" else DIGIT * self.digits

    @property
    def limit(self):
        """Every instruction takes operands below this, and keeps them there."""
        return 1 << self.bits

    @property
    def align(self):
        return 1 << self.bits - self.degree

    @property
    def word(self):
        return records.field_word(self.degree, self.path)

    @property
    def constants(self):
        """RM, RF and RQ."""
        fold = (self.polynomial ^ 1 << self.degree) * self.align
        quotient, _ = gf2.divide(1 << self.degree + DIGIT, self.polynomial)
        return self.polynomial, fold, quotient

    def product(self, a, b):
        return gf2.mul(a, b, self.polynomial * self.align)

    def operand(self, rng):
        corners = 0, 1, 1 << self.bits - 1, (1 << self.bits) - 1
        return rng.choice(corners) if rng.random() < 0.2 else rng.getrandbits(self.bits)


def named_fields(config):
    return [Field(ABI.named_fields[name].polynomial, "named") for name in config.named_fields]


# Those that every config has.
NAMED = named_fields(CONFIGS["binary"])


def random_field(rng, path, degree=None):
    if path == "named":
        return rng.choice(NAMED)
    if path == "dense":
        degree = degree or rng.randrange(2, 256)
        return Field(gf2.random_irreducible(rng, degree), path)
    degree = degree or rng.randrange(DIGIT + 16, 256)
    return Field(gf2.random_irreducible(rng, degree, second=degree - DIGIT), path)
