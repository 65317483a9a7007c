"""Jobs for the shipped programs, each with its right answer. Constants and answers come from the
reference and from abi.toml's definitions, never from the library."""

from dataclasses import dataclass
from functools import cached_property

from curvecard_abi import ABI
from curvecard_asm.simulator import Job
from engine.jobs import Target
from reference import ecdsa
from reference.named_curves import named_curve
from support import records
from support.configs import CONFIGS
from support.prime_fields import PrimeField

NAMED_PRIMES = {named.prime for named in ABI.named_primes.values()}


@dataclass(frozen=True)
class Case:
    job: Job
    # The outputs, or the name of a status.
    expected: tuple[int, ...] | str


@dataclass(frozen=True)
class Jobs:
    """A curve on a path. Keyword arguments of the methods replace operands."""

    curve: object
    path: str = "prime"

    @property
    def field(self):
        return PrimeField(self.curve.prime, self.path)

    @property
    def bits(self):
        """Of the widest operand."""
        return self.field.bits

    @property
    def config(self):
        return "dual" if self.bits <= CONFIGS["dual"].width else "wide"

    def case(self, name, expected, **inputs):
        program, values = ABI.programs[name], self.operands | inputs
        constants = tuple(values[operand] for operand in ABI.field_operands)
        beats = records.beats_for(self.bits)
        operands = [values[operand] for operand in program.inputs]
        return Case(Job(program.id, self.field.word, constants, operands, beats), expected)

    @property
    def field_operands(self):
        constants = dict(zip(ABI.field_operands, self.field.constants, strict=True))
        return constants | {"radix_squared": self.field.radix**2 % self.field.prime}


class MontgomeryJobs(Jobs):
    @cached_property
    def operands(self):
        curve = self.curve
        a24 = (curve.a - 2) * pow(4, -1, curve.prime) % curve.prime
        return self.field_operands | {"a": curve.a, "a24": a24, "scalar_bits": curve.bits}

    def _product(self, k, u):
        product = self.curve.multiply(k, u)
        return (product,) if product else "infinity"

    def mul(self, k, u, **changes):
        return self.case("montgomery_mul", self._product(k, u), k=k, x=u, **changes)

    def mul_base(self, k):
        return self.case("x25519_mul_base", self._product(k, self.curve.base), k=k)


class EcdsaJobs(Jobs):
    """`family` starts the names of the programs."""

    @property
    def order_field(self):
        order = self.curve.order
        return PrimeField(order, slack=max(0, self.curve.degree - order.bit_length()))

    @property
    def bits(self):
        return max(self.field.bits, self.order_field.bits if self.curve.order else 0)

    @property
    def order_operands(self):
        curve, field = self.curve, self.order_field
        modulus, _, quotient = self.field.constants
        return {
            "order": curve.order,
            "scalar_bits": curve.order.bit_length(),
            "ladder_offset": pow(2, curve.order.bit_length(), curve.order),
            "order_field": field.word,
            "order_quotient": field.constants[2],
            "order_radix": field.radix % curve.order,
            "curve_field": self.field.word,
            "curve_modulus": modulus,
            "curve_quotient": quotient,
            "gx": curve.generator[0],
            "gy": curve.generator[1],
        }

    def refusal(self, point):
        """Why the card must refuse this point, or None."""
        curve = self.curve
        if max(point) >= self.coordinate_limit:
            return "out_of_range"
        if not curve.contains(point):
            return "not_on_curve"
        if curve.order and curve.cofactor > 1 and curve.multiply(curve.order, point):
            return "wrong_subgroup"
        return None

    def sign(self, d, k, z, **changes):
        expected = ecdsa.sign(self.curve, d, k, z) or "bad_nonce"
        inputs = _coordinates(self.curve.generator) | {"private_key": d, "k": k, "digest": z}
        return self.case(f"{self.family}_sign", expected, **inputs | changes)

    def verify(self, key, z, r, s):
        expected = self.refusal(key) or (
            () if ecdsa.verify(self.curve, key, z, r, s) else "bad_signature"
        )
        inputs = _coordinates(key) | {"digest": z, "r": r, "s": s}
        return self.case(f"{self.family}_verify", expected, **inputs)


class PrimeJobs(EcdsaJobs):
    family = "prime"

    @property
    def coordinate_limit(self):
        return self.curve.prime

    @cached_property
    def operands(self):
        curve = self.curve
        order = self.order_operands if curve.order else {"order": 0, "scalar_bits": 0}
        own = {"a": curve.a, "b": curve.b, "field_bits": curve.degree}
        return self.field_operands | order | own | {"prove_order": int((curve.cofactor or 1) > 1)}

    def mul(self, k, point, **changes):
        """By the program that suits what is known of the curve."""
        expected = self.refusal(point) or self.curve.multiply(k, point) or "infinity"
        inputs = _coordinates(point) | changes
        if self.curve.order:
            return self.case("prime_mul", expected, k=k, **inputs)
        k_top, k = divmod(k, 1 << self.curve.degree)
        return self.case("prime_mul_any", expected, k=k, k_top=k_top, **inputs)

    def check(self, point):
        return self.case("prime_check", self.refusal(point) or (), **_coordinates(point))


class TableJobs(PrimeJobs):
    family = "p256"

    def mul_base(self, k, **changes):
        expected = self.curve.multiply(k, self.curve.generator) or "infinity"
        return self.case("p256_mul_base", expected, k=k, **changes)


class BinaryJobs(EcdsaJobs):
    family = "binary"

    @property
    def field(self):
        return Target(self.curve, self.path).field

    @property
    def coordinate_limit(self):
        return 1 << self.curve.degree

    @cached_property
    def operands(self):
        operand_bits = 8 * records.BEAT * records.beats_for(self.bits)
        own = {
            "excess_mask": (1 << operand_bits) - self.coordinate_limit,
            "prove_order": int(self.curve.cofactor > 2),
        }
        return Target(self.curve, self.path).operands | self.order_operands | own


def _coordinates(point):
    return dict(zip("xy", point, strict=True))


def prime_jobs(name):
    """For a named curve, on its fastest path."""
    curve = named_curve(name)
    return PrimeJobs(curve, "named_prime" if curve.prime in NAMED_PRIMES else "prime")


def table_jobs():
    return TableJobs(named_curve("prime256v1"), "named_prime")
