"""The reference against facts that are known without it."""

import random

import pytest

from reference import gf2
from reference.binary_curve import random_curve
from reference.named_curves import binary_curve_names, named_curve

AES = 0x11B


def test_products_of_fips_197():
    assert gf2.mul(0x57, 0x83, AES) == 0xC1
    assert gf2.mul(0x57, 0x13, AES) == 0xFE


def test_every_element_of_a_small_field():
    for a in range(1, 256):
        assert gf2.mul(a, gf2.inverse(a, AES), AES) == 1
        assert gf2.sqrt(gf2.mul(a, a, AES), AES) == a
        assert (gf2.solve_quadratic(a, AES) is None) == gf2.trace(a, AES)


def test_irreducible_polynomials_are_as_many_as_gauss_counted():
    counts = [sum(map(gf2.is_irreducible, range(1 << m, 2 << m))) for m in range(1, 11)]
    assert counts == [2, 1, 2, 3, 6, 9, 18, 30, 56, 99]


def test_the_number_of_points_kills_every_point():
    rng = random.Random(1)
    curve = random_curve(rng, gf2.random_irreducible(rng, 6))
    points = [(x, y) for x in range(64) for y in range(64) if curve.contains((x, y))]
    assert {curve.multiply(len(points) + 1, point) for point in points} == {None}
    assert curve.random_point(rng) in points


@pytest.mark.parametrize("name", binary_curve_names())
def test_generators_have_their_published_order(name):
    curve = named_curve(name)
    assert curve.contains(curve.generator)
    assert curve.multiply(curve.order - 1, curve.generator) == curve.negate(curve.generator)
