"""Making and validating curves. None of this needs a card."""

from dataclasses import replace

import pytest

from curvecard.library import Curve, Parameters, StatusError
from reference import gf2
from reference.binary_curve import random_curve
from reference.known_order import koblitz_curve
from reference.named_curves import binary_curve_names, named_curve
from support.curves import library_curve, parameters_of

B163 = parameters_of(named_curve("sect163r2"))
NO_GENERATOR = {"gx": None, "gy": None}
FULL_CARD = {"width": 256, "units": 1, "named_fields": 0b111}


def refusal(make, *arguments):
    try:
        make(*arguments)
    except StatusError as error:
        return error.status.name
    return None


@pytest.mark.parametrize("name", binary_curve_names())
def test_named_curves_are_openssls(name):
    expected, curve = named_curve(name), Curve(name.upper())
    assert (curve.field_bits, curve.scalar_bits) == (expected.degree, expected.order.bit_length())
    assert curve.sample_point() == expected.generator


@pytest.mark.parametrize(("nist", "name"), [("B-163", "sect163r2"), ("k-233", "sect233k1")])
def test_nist_names(nist, name):
    assert Curve(nist).sample_point() == named_curve(name).generator


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "unknown_curve"),
        ("sect163", "unknown_curve"),
        ("sha256", "unknown_curve"),
        ("p-256", "prime_curve"),
        ("secp256r1", "prime_curve"),
        ("x25519", "prime_curve"),
        ("sect283r1", "wide_field"),
        ("Oakley-EC2N-3", "composite_order"),
    ],
)
def test_names_that_are_not_served(name, cause):
    assert refusal(Curve, name) == cause


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"polynomial": 0}, "small_field"),
        ({"polynomial": 3}, "small_field"),
        ({"polynomial": gf2.from_terms(256, 10, 5, 2, 0)}, "wide_field"),
        ({"polynomial": B163.polynomial ^ 1}, "reducible"),
        ({"polynomial": B163.polynomial ^ 6}, "reducible"),
        ({"a": 1 << 163}, "coefficient"),
        ({"b": 1 << 300}, "coefficient"),
        ({"b": 0}, "singular"),
        ({"gy": B163.gy ^ 1}, "generator"),
        ({"gx": B163.gx ^ B163.polynomial}, "generator"),
        ({"gy": None}, "argument"),
        ({"order": None}, "argument"),
        ({"gx": 0, "gy": gf2.sqrt(B163.b, B163.polynomial)}, "order"),
        ({"order": 0}, "composite_order"),
        ({"order": 1}, "order"),
        ({"order": B163.order + 2}, "order"),
        ({"order": 1 << 300}, "order"),
        ({"order": 2 * B163.order, "cofactor": 1}, "composite_order"),
        ({"order": 3 * B163.order}, "composite_order"),
        ({"cofactor": 0}, "cofactor"),
        ({"cofactor": 1}, "cofactor"),
        ({"cofactor": 4}, "cofactor"),
        ({**NO_GENERATOR, "order": named_curve("sect163k1").order}, "order"),
        ({**NO_GENERATOR, "order": 7, "cofactor": None}, "cofactor"),
        ({"cofactor": None}, None),
        ({**NO_GENERATOR, "cofactor": None}, None),
        ({"order": None, "cofactor": None}, None),
    ],
)
def test_each_fault_names_its_cause(changes, cause):
    assert refusal(Curve, replace(B163, **changes)) == cause


def test_irreducibility_of_every_small_polynomial():
    polynomials = range(4, 1 << 13)
    accepted = [p for p in polynomials if refusal(Curve, Parameters(p, 0, 1)) != "reducible"]
    assert accepted == list(filter(gf2.is_irreducible, polynomials))


def test_factors_whose_degrees_divide_the_degree_are_found(rng):
    product = gf2.clmul(*(gf2.random_irreducible(rng, 100) for _ in range(2)))
    assert refusal(Curve, Parameters(product, 0, 1)) == "reducible"


@pytest.mark.parametrize("m", [5, 64, 130, 255])
def test_a_curve_without_an_order_has_a_sample_point(rng, m):
    expected = random_curve(rng, gf2.random_irreducible(rng, m))
    curve = library_curve(expected)
    assert expected.contains(curve.sample_point())
    assert curve.scalar_bits == m + 1


def test_the_sample_point_is_in_the_subgroup(rng):
    expected = koblitz_curve(rng, gf2.random_irreducible(rng, 131), a=0)
    sample = library_curve(replace(expected, generator=None, cofactor=None)).sample_point()
    assert expected.contains(sample)
    assert expected.multiply(expected.order, sample) is None


@pytest.mark.parametrize(("second", "path"), [(136, "sparse"), (137, "dense"), (199, "dense")])
def test_the_second_term_decides_the_generic_path(rng, second, path):
    curve = Curve(Parameters(gf2.random_irreducible(rng, 200, second), 0, 1))
    assert curve.path(FULL_CARD) == path


def test_the_card_decides_the_named_path():
    curve = Curve("sect193r1")
    assert curve.path(FULL_CARD) == "named"
    assert curve.path(FULL_CARD, generic=True) == "sparse"
    assert curve.path({**FULL_CARD, "named_fields": 0b101}) == "sparse"
    assert refusal(curve.path, {**FULL_CARD, "width": 128}) == "too_wide"
    assert refusal(curve.path, {**FULL_CARD, "units": 0}) == "bad_field"
