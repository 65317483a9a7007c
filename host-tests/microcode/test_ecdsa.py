"""Signing and verifying on curves of full size."""

import random
from dataclasses import replace

import pytest

from microcode.cases import BinaryJobs, PrimeJobs, prime_jobs, table_jobs
from microcode.edges import edge_signatures, edge_verifications, key_pair
from microcode.runners import run_on_rtl, simulate
from reference import ecdsa
from reference.known_order import complex_multiplication_curve
from reference.named_curves import named_curve


def binary_jobs(name, path):
    return BinaryJobs(named_curve(name), path)


CURVES = {
    "table": table_jobs,
    "cofactor 4": lambda: prime_jobs("secp112r2"),
    "order longer than the field": lambda: prime_jobs("secp160r1"),
    "binary sparse": lambda: binary_jobs("sect113r1", "sparse"),
}
LONG_CURVES = {
    "P-256 by the ladder": lambda: prime_jobs("prime256v1"),
    "secp224k1": lambda: prime_jobs("secp224k1"),
    "brainpoolP320r1": lambda: prime_jobs("brainpoolP320r1"),
    "P-521": lambda: prime_jobs("secp521r1"),
    "binary named": lambda: binary_jobs("sect163r2", "named"),
    "binary dense, cofactor 4": lambda: binary_jobs("sect233k1", "dense"),
    "order a digit shorter than the field": lambda: binary_jobs("c2pnb272w1", "sparse"),
    "large cofactor": lambda: PrimeJobs(
        complex_multiplication_curve(random.Random(1), 260, range(32, 200))
    ),
}
EVERY_CURVE = [
    *(pytest.param(make, id=name) for name, make in CURVES.items()),
    *(pytest.param(make, id=name, marks=pytest.mark.long) for name, make in LONG_CURVES.items()),
]


@pytest.mark.parametrize("make_jobs", EVERY_CURVE)
@pytest.mark.parametrize("edges", [edge_signatures, edge_verifications])
def test_edges(edges, make_jobs):
    jobs, rng = make_jobs(), random.Random(1)
    cases, config = edges(rng, jobs), jobs.config
    simulate(cases, config)
    run_on_rtl(cases[1:2], config)


def test_an_x_that_is_a_multiple_of_the_order_gives_no_signature():
    """The generator is the point with x = 0, which is as good as any."""
    jobs = prime_jobs("secp128r1")
    jobs = PrimeJobs(replace(jobs.curve, generator=jobs.curve.lift(0)))
    case = jobs.sign(d=5, k=1, z=7)
    assert case.expected == "bad_nonce"
    run_on_rtl([case])


@pytest.mark.parametrize(
    "jobs",
    [
        prime_jobs("secp112r2"),
        binary_jobs("sect113r1", "sparse"),
        binary_jobs("sect233k1", "named"),
    ],
    ids=["prime", "binary by trace", "binary by order"],
)
def test_a_key_outside_the_subgroup_is_refused(jobs):
    curve, rng = jobs.curve, random.Random(1)
    d, key = key_pair(rng, curve)
    while not (small := curve.multiply(curve.order, curve.random_point(rng))):
        pass
    case = jobs.verify(curve.add(key, small), 7, *ecdsa.sign(curve, d, 11, 7))
    assert case.expected == "wrong_subgroup"
    run_on_rtl([case])
