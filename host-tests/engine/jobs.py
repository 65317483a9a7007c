"""Jobs for the shipped microcode, with constants from the reference and not from the library."""

import random
from dataclasses import dataclass
from functools import cache, cached_property

from reference import gf2
from reference.binary_curve import BinaryCurve, random_curve
from reference.named_curves import named_curve
from support import records
from support.fields import Field, random_field


@dataclass(frozen=True)
class Target:
    """A curve, and the path that the card takes in its field."""

    curve: BinaryCurve
    path: str

    @property
    def scalar_bits(self):
        return self.curve.order.bit_length() if self.curve.order else self.curve.degree + 1

    def point(self, rng):
        curve = self.curve
        return curve.multiply(curve.cofactor or 1, curve.random_point(rng))

    @property
    def field(self):
        return Field(self.curve.polynomial, self.path)

    @cached_property
    def operands(self):
        """Those that the curve decides."""
        curve, field = self.curve, self.field
        return dict(
            zip(("modulus", "fold", "quotient"), field.constants, strict=True),
            a=curve.a,
            b=curve.b,
            sqrt_b=gf2.sqrt(curve.b, curve.polynomial),
            excess_mask=(1 << 256) - (1 << curve.degree),
            align=field.align,
            trace_mask=_trace_mask(curve.polynomial) if curve.cofactor == 2 else 0,
            scalar_bits=self.scalar_bits,
            order=curve.order or 0,
        )

    def job(self, k, point, tag=0, **overrides):
        program = "binary_mul" if self.curve.cofactor in (None, 2) else "binary_mul_order"
        values = self.operands | {"k": k, "x": point[0], "y": point[1]} | overrides
        return records.program_job(program, self.field.word, values, tag=tag)


@cache
def _trace_mask(polynomial):
    return sum(gf2.trace(1 << i, polynomial) << i for i in range(gf2.degree(polynomial)))


@cache
def mixed_targets():
    """Every path, every number of digits and both subgroup proofs."""
    rng = random.Random(1)
    named = [
        ("sect163r2", "named"),
        ("sect193r1", "named"),
        ("sect233k1", "named"),
        ("sect163r2", "sparse"),
        ("sect113r1", "sparse"),
        ("sect233r1", "dense"),
    ]
    dense = [random_curve(rng, random_field(rng, "dense", m).polynomial) for m in (31, 64, 131)]
    return [
        *(Target(named_curve(name), path) for name, path in named),
        *(Target(curve, "dense") for curve in dense),
    ]


def outcome(result):
    """A point, None for infinity, or the name of any other status."""
    if result.status == "ok":
        return tuple(result.outputs)
    assert not any(result.outputs), "a failed job must withhold its outputs"
    return None if result.status == "infinity" else result.status
