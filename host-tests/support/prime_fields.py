"""Prime fields as the card sees them, worked out from abi.toml's definitions."""

from dataclasses import dataclass
from math import gcd, prod

from curvecard_abi import ABI
from support import records
from support.fields import DIGIT

_PLAIN = {named.prime for named in ABI.named_primes.values() if not named.montgomery}
_SIEVE = prod(range(3, 1000, 2))


@dataclass(frozen=True)
class PrimeField:
    prime: int
    path: str = "prime"
    # By how much the field word overstates the degree.
    slack: int = 0

    @property
    def degree(self):
        return self.prime.bit_length() - 1 + self.slack

    @property
    def digits(self):
        return max(ABI["prime_digits_min"], self.degree // DIGIT + 1)

    @property
    def bits(self):
        """The size of a factor."""
        return DIGIT * self.digits

    @property
    def limit(self):
        """Every instruction takes operands below this, and keeps them there."""
        return self.prime

    @property
    def radix(self):
        return 1 if self.path == "named_prime" and self.prime in _PLAIN else 1 << self.bits

    @property
    def word(self):
        return records.field_word(self.degree, self.path)

    @property
    def constants(self):
        """RM, RF and RQ."""
        return self.prime, 0, pow(-self.prime, -1, 1 << self.bits) if self.path == "prime" else 0

    def product(self, a, b):
        return a * b * pow(self.radix, -1, self.prime) % self.prime

    def operand(self, rng):
        return carry_prone(rng, self.prime.bit_length(), self.prime) % self.prime


def carry_prone(rng, bits, modulus):
    """A number of so many bits, most often one that sends a carry or a borrow a long way."""
    low, high = sorted(
        rng.choice([rng.randint(0, bits), rng.randrange(0, bits + 1, 32)]) for _ in "ab"
    )
    run = (1 << high) - (1 << low)
    near = rng.choice([0, modulus, modulus // 2, -modulus, 1 << low, run, ~run, modulus - run])
    value = near + rng.randint(-2, 1) if rng.random() < 0.6 else rng.getrandbits(bits)
    return value % (1 << bits)


def named_primes(config):
    return [PrimeField(ABI.named_primes[name].prime, "named_prime") for name in config.named_primes]


def next_prime(start, step=2):
    """The first from an odd `start` on that passes Fermat's test to four bases."""
    while not (
        (start < 1000 or gcd(start, _SIEVE) == 1)
        and all(pow(base, start, start) == base % start for base in (2, 3, 5, 7))
    ):
        start += step
    return start


def random_prime(rng, bits):
    return next_prime(1 << bits - 1 | rng.getrandbits(bits - 1) | 1, -2 if bits > 16 else 2)


def extreme_primes(bits):
    """The least and the greatest of that size, which are nearly all zeros and all ones."""
    return next_prime((1 << bits - 1) + 1), next_prime((1 << bits) - 1, -2)
