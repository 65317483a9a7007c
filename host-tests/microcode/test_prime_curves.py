"""Multiplication on short Weierstrass curves of full size."""

import random
from dataclasses import replace

import pytest

from microcode.cases import PrimeJobs, prime_jobs
from microcode.edges import edge_scalars, key_pair
from microcode.runners import run_on_rtl, simulate
from reference.known_order import complex_multiplication_curve
from reference.named_curves import named_curve, prime_curve_names
from reference.prime_curve import PrimeCurve, random_prime, random_prime_curve
from support.prime_fields import extreme_primes

QUICK = ["secp112r2", "secp160r1", "prime256v1"]


def without_order(curve):
    return replace(curve, order=None, cofactor=None)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name in QUICK else pytest.mark.long)
        for name in prime_curve_names(576)
    ],
)
def test_edge_scalars_on_a_named_curve(name):
    jobs = prime_jobs(name)
    _, point = key_pair(random.Random(name), jobs.curve)
    simulate((jobs.mul(k, point) for k in edge_scalars(jobs.curve)), jobs.config)


@pytest.mark.parametrize("name", ["prime256v1", "secp128r1"])
@pytest.mark.parametrize("known_order", [True, False])
def test_a_point_whose_x_is_zero(name, known_order):
    curve = named_curve(name)
    n, point = curve.order, curve.lift(0)
    assert point
    jobs = PrimeJobs(curve if known_order else without_order(curve))
    # The last scalar makes it the result.
    simulate(jobs.mul(k, point) for k in (0, 1, 2, 3, n // 3, n - 2, n - 1, n))
    simulate([jobs.mul(2, curve.multiply(pow(2, -1, n), point))])


def test_points_of_order_two_and_three():
    rng = random.Random(1)
    p = random_prime(rng, 256)
    x, a, y = (rng.randrange(p) for _ in "xay")
    of_order_two = PrimeJobs(PrimeCurve(p, a, -(x**3 + a * x) % p))
    of_order_three = PrimeJobs(PrimeCurve(p, 0, y * y % p))
    for k in edge_scalars(of_order_two.curve):
        simulate([of_order_two.mul(k, (x, 0)), of_order_three.mul(k, (0, y))])


def test_bad_points_are_refused():
    jobs, rng = prime_jobs("secp112r2"), random.Random(1)
    p, (x, y) = jobs.curve.prime, jobs.curve.generator
    small = jobs.curve.multiply(jobs.curve.order, jobs.curve.random_point(rng))
    points = {
        "out_of_range": [(x + p, y), (x, y + p), (p, y), (x, 2**256 - 1)],
        "not_on_curve": [(x, y ^ 1), (0, 0), (p - 1, p - 1)],
        "wrong_subgroup": [small, jobs.curve.add(small, (x, y))],
    }
    for status, refused in points.items():
        cases = [case for point in refused for case in (jobs.check(point), jobs.mul(5, point))]
        assert {case.expected for case in cases} == {status}
        run_on_rtl(cases)


def random_cases(rng, bits):
    jobs = PrimeJobs(complex_multiplication_curve(rng, bits))
    yield jobs.mul(rng.getrandbits(jobs.curve.order.bit_length()), jobs.curve.generator)
    for p in (random_prime(rng, bits), *extreme_primes(bits)):
        curve = random_prime_curve(rng, p)
        yield PrimeJobs(curve).mul(rng.getrandbits(bits + 1), curve.random_point(rng))


@pytest.mark.parametrize("bits", [31, 64, 65, 127, 193, 255])
def test_random_curves(bits):
    simulate(random_cases(random.Random(bits), bits))


@pytest.mark.long
@pytest.mark.parametrize("bits", [24, 129, 256, 257, 320, 321, 449, 575, 576])
def test_random_curves_on_the_rtl(bits):
    run_on_rtl(random_cases(random.Random(bits), bits), "dual" if bits <= 256 else "wide")
