"""The reference against facts that are known without it."""

import hashlib
import random
import re

import cryptography_vectors
import pytest

from reference import ecdsa, gf2
from reference.binary_curve import random_curve
from reference.known_order import complex_multiplication_curve
from reference.montgomery import X448, X25519
from reference.named_curves import binary_curve_names, named_curve, prime_curve_names
from reference.prime_curve import square_root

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


@pytest.mark.parametrize("name", binary_curve_names() + prime_curve_names())
def test_generators_have_their_published_order(name):
    curve = named_curve(name)
    assert curve.contains(curve.generator)
    assert curve.multiply(curve.order - 1, curve.generator) == curve.negate(curve.generator)


@pytest.mark.parametrize("p", [3, 5, 17, 97, 257])
def test_square_roots_of_every_element(p):
    for value in range(p):
        roots = [root for root in range(p) if root * root % p == value]
        assert square_root(value, p) in (roots or [None])


def test_complex_multiplication_gives_the_order():
    curve = complex_multiplication_curve(random.Random(1), 64)
    assert curve.prime.bit_length() == 64
    assert curve.contains(curve.generator)
    assert curve.multiply(curve.order, curve.generator) is None


def first_vector(path, after=""):
    with cryptography_vectors.open_vector_file(f"asymmetric/{path}", "r") as file:
        text = file.read()
    return dict(reversed(re.findall(r"(?m)^(\w+) = (\w+)", text[text.index(after) :])))


@pytest.mark.parametrize(("name", "curve"), [("X25519", X25519), ("X448", X448)])
def test_functions_of_rfc_7748(name, curve):
    vector = first_vector(f"{name}/rfc7748.txt")
    k, u = (bytes.fromhex(vector[key]) for key in ("INPUT_SCALAR", "INPUT_U"))
    assert curve.function(k, u).hex() == vector["OUTPUT_U"]


@pytest.mark.parametrize(("nist", "name"), [("P-256", "prime256v1"), ("K-163", "sect163k1")])
def test_signatures_of_fips_186(nist, name):
    curve, vector = (
        named_curve(name),
        first_vector("ECDSA/FIPS_186-3/SigGen.txt", f"[{nist},SHA-384]"),
    )
    d, k, x, y, r, s = (int(vector[key], 16) for key in ("d", "k", "Qx", "Qy", "R", "S"))
    z = ecdsa.leading_bits(curve, hashlib.sha384(bytes.fromhex(vector["Msg"])).digest())
    assert ecdsa.sign(curve, d, k, z) == (r, s)
    assert ecdsa.verify(curve, (x, y), z, r, s)
    assert not ecdsa.verify(curve, (x, y), z + 1, r, s)
