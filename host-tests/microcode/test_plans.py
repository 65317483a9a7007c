"""The library's constants against the reference's, and its choice of program."""

import random
from dataclasses import replace

import pytest

from curvecard.library import Card, Check, Curve, Mul, Sign, Verify
from curvecard_abi import ABI
from microcode.cases import BinaryJobs, MontgomeryJobs, PrimeJobs, prime_jobs
from reference.montgomery import X448, X25519
from reference.named_curves import named_curve
from support import records
from support.curves import library_curve

PROGRAM_NAMES = {program.id: name for name, program in ABI.programs.items()}
P256 = named_curve("prime256v1")
GENERIC = "secp112r2", "secp160r1", "prime256v1", "brainpoolP320r1", "secp521r1"


@pytest.mark.parametrize(
    ("name", "jobs"),
    [
        *((name, PrimeJobs(named_curve(name))) for name in GENERIC),
        ("secp384r1", prime_jobs("secp384r1")),
        ("sect233k1", BinaryJobs(named_curve("sect233k1"), "sparse")),
        ("X25519", MontgomeryJobs(X25519, "prime")),
        ("X25519", MontgomeryJobs(X25519, "named_prime")),
        ("X448", MontgomeryJobs(X448, "prime")),
    ],
)
def test_constants(name, jobs):
    ignored = {"quotient", "curve_quotient"} if jobs.path == "named_prime" else set()
    curve, expected = Curve(name), {k: v for k, v in jobs.operands.items() if k not in ignored}
    beats = records.beats_for(jobs.bits)
    assert {key: curve.operand(key, jobs.path, beats) for key in expected} == expected


def programs_for(card, curve, generic=False):
    known, point = library_curve(curve), curve.generator
    jobs = [Mul(known, 5), Mul(known, 5, point), Check(known, point)]
    if curve.order:
        jobs += [Sign(known, 3, 5, b"digest"), Verify(known, point, b"digest", (1, 1))]
    with Card(card.path, generic) as handle:
        return [PROGRAM_NAMES[handle.header(job)["program"]] for job in jobs]


BY_THE_LADDER = ["prime_mul", "prime_mul", "prime_check", "prime_sign", "prime_verify"]


def test_the_table_serves_p256_under_any_name(dual_card):
    expected = ["p256_mul_base", "prime_mul", "prime_check", "p256_sign", "p256_verify"]
    assert programs_for(dual_card, P256) == expected


def test_the_table_serves_nothing_that_only_resembles_p256(dual_card):
    x, y = P256.generator
    scale = random.Random(1).randrange(P256.prime)
    a, b, x2, y2 = (
        v * scale**e % P256.prime for v, e in ((P256.a, 4), (P256.b, 6), (x, 2), (y, 3))
    )
    others = [
        replace(P256, generator=P256.negate(P256.generator)),
        replace(P256, generator=P256.multiply(2, P256.generator)),
        replace(P256, a=a, b=b, generator=(x2, y2)),
    ]
    assert [programs_for(dual_card, curve) for curve in others] == [BY_THE_LADDER] * 3
    assert programs_for(dual_card, P256, generic=True) == BY_THE_LADDER


def test_an_unknown_order_takes_the_complete_ladder(dual_card):
    expected = ["prime_mul_any", "prime_mul_any", "prime_check"]
    assert programs_for(dual_card, replace(P256, order=None, cofactor=None)) == expected


@pytest.mark.parametrize(
    ("name", "generic", "expected"),
    [
        ("X25519", False, "x25519_mul_base"),
        ("X25519", True, "montgomery_mul"),
        ("X448", False, "montgomery_mul"),
    ],
)
def test_key_generation_on_montgomery_curves(wide_card, name, generic, expected):
    with Card(wide_card.path, generic) as handle:
        assert PROGRAM_NAMES[handle.header(Mul(Curve(name), 5))["program"]] == expected
