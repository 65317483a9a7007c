"""The ladder of X25519 and X448."""

import random

import pytest

from microcode.cases import MontgomeryJobs
from microcode.runners import run_on_rtl, simulate
from reference.montgomery import X448, X25519

EVERY_PATH = [
    pytest.param(MontgomeryJobs(X25519, "named_prime"), id="X25519"),
    pytest.param(MontgomeryJobs(X25519, "prime"), id="X25519 generic"),
    pytest.param(MontgomeryJobs(X448, "named_prime"), id="X448"),
    pytest.param(MontgomeryJobs(X448, "prime"), id="X448 generic", marks=pytest.mark.long),
]


@pytest.mark.parametrize("jobs", EVERY_PATH)
def test_any_u_will_do(jobs):
    curve, rng = jobs.curve, random.Random(1)
    p, largest = curve.prime, (1 << curve.bits) - 1
    k = curve.clamp(rng.getrandbits(curve.bits))
    cases = [jobs.mul(k, u) for u in (p + curve.base, 2, p - 2, largest, rng.randrange(p))]
    simulate(cases, jobs.config)
    run_on_rtl(cases[:1], jobs.config)


@pytest.mark.parametrize("jobs", EVERY_PATH)
def test_points_of_small_order_give_infinity(jobs):
    curve, p = jobs.curve, jobs.curve.prime
    cases = [jobs.mul(curve.clamp(12345), u) for u in (0, 1, p - 1, p, p + 1)]
    assert {case.expected for case in cases} == {"infinity"}
    simulate(cases, jobs.config)


@pytest.mark.parametrize("jobs", EVERY_PATH)
def test_scalars_need_no_clamping(jobs):
    curve = jobs.curve
    scalars = 0, 1, 2, 3, 1 << curve.bits - 1, (1 << curve.bits) - 1
    simulate((jobs.mul(k, curve.base) for k in scalars), jobs.config)
