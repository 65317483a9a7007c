"""Every point and every scalar of curves so small that most of them are special cases."""

import itertools
import random
from dataclasses import replace

import pytest

from microcode.cases import BinaryJobs, MontgomeryJobs, PrimeJobs
from microcode.runners import run_on_rtl, simulate
from reference import gf2
from reference.known_order import counted_curve, counted_prime_curve
from reference.montgomery import MontgomeryCurve
from reference.prime_curve import PrimeCurve, is_probable_prime
from support.curves import long


def all_curves(p):
    curves = (PrimeCurve(p, a, b) for a in range(p) for b in range(p))
    return [curve for curve in curves if not curve.is_singular]


def all_subgroups(p):
    """Each curve with each point of odd prime order as its generator."""
    for curve in all_curves(p):
        points = curve.points()
        for point in points:
            order = next(n for n in itertools.count(2) if curve.multiply(n, point) is None)
            if order > 2 and is_probable_prime(order):
                cofactor = (len(points) + 1) // order
                yield replace(curve, generator=point, order=order, cofactor=cofactor)


def scalars(curve):
    return range(1 << curve.order.bit_length())


def products_of_any_order(p):
    for curve in all_curves(p):
        for point, k in itertools.product(curve.points(), range(2 << curve.degree)):
            yield PrimeJobs(curve).mul(k, point)


def products_of_known_order(p):
    for curve in all_subgroups(p):
        yield from (PrimeJobs(curve).mul(k, curve.generator) for k in scalars(curve))


def signatures(jobs):
    every, n = scalars(jobs.curve), jobs.curve.order
    return (jobs.sign(d, k, z) for d in (1, n - 1, n, every[-1]) for k in every for z in every)


def verifications(jobs):
    curve = jobs.curve
    for d in range(1, curve.order):
        key = curve.multiply(d, curve.generator)
        for z, r, s in itertools.product(range(curve.order + 1), repeat=3):
            yield jobs.verify(key, z, r, s)


def with_order(family, order):
    rng = random.Random(order)
    while True:
        if family == "prime":
            jobs = PrimeJobs(counted_prime_curve(rng, rng.choice([3, 5, 7, 11, 13])))
        else:
            jobs = BinaryJobs(
                counted_curve(rng, gf2.random_irreducible(rng, rng.randint(3, 5))), "dense"
            )
        if jobs.curve.order == order and ecdsa_works(jobs):
            return jobs


def ecdsa_works(jobs):
    """A tiny curve may have no r but zero."""
    return any(case.expected != "bad_nonce" for case in signatures(jobs))


@pytest.mark.parametrize("p", [3, 5, *long(7)])
def test_multiplication_of_any_order(p):
    simulate(products_of_any_order(p))


@pytest.mark.parametrize("p", [3, 5, *long(7, 11)])
def test_multiplication_of_known_order(p):
    simulate(products_of_known_order(p))


@pytest.mark.parametrize("seed", range(4))
def test_checks_of_every_pair_of_coordinates(seed):
    jobs = PrimeJobs(counted_prime_curve(random.Random(seed), 11))
    pairs = list(itertools.product(range(13), repeat=2))
    simulate(map(jobs.check, pairs))
    simulate(jobs.mul(2, pair) for pair in pairs)


@pytest.mark.parametrize("family", ["prime", "binary"])
@pytest.mark.parametrize("order", [3, 5, *long(7)])
def test_ecdsa(family, order):
    jobs = with_order(family, order)
    simulate(signatures(jobs))
    cases = list(verifications(jobs))
    assert {case.expected for case in cases} == {(), "bad_signature"}
    simulate(cases)


@pytest.mark.parametrize("p", [5, 7, *long(11, 13)])
def test_montgomery_curves_and_their_twists(p):
    for a in (a for a in range(p) if (a * a - 4) % p):
        jobs, every = MontgomeryJobs(MontgomeryCurve(p, a)), range(1 << p.bit_length())
        simulate(jobs.mul(k, u) for k in every for u in every)


def test_a_sample_on_the_rtl():
    rng = random.Random(1)
    kinds = [
        *(
            products(p)
            for products in (products_of_any_order, products_of_known_order)
            for p in (3, 5)
        ),
        *(
            cases(with_order(family, 5))
            for cases in (signatures, verifications)
            for family in ("prime", "binary")
        ),
    ]
    run_on_rtl(case for kind in kinds for case in rng.sample(list(kind), 20))
