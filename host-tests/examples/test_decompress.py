"""examples/binary/decompress.s."""

import random
import subprocess

import pytest

from engine.jobs import Target, outcome
from reference import gf2
from reference.binary_curve import random_curve
from reference.named_curves import named_curve
from support.fields import random_field

EVEN_DEGREE = 64
TARGETS = [
    ("sect163k1", "named"),
    ("sect193r1", "named"),
    ("sect233r1", "named"),
    ("sect113r1", "sparse"),
    ("sect239k1", "sparse"),
    ("sect131r1", "dense"),
]


def expected(curve, x, y_bit):
    if x >> curve.degree:
        return "out_of_range"
    if not (point := curve.lift(x)):
        return "not_on_curve"
    if x and gf2.mul(point[1], gf2.inverse(x, curve.polynomial), curve.polynomial) & 1 != y_bit:
        point = curve.negate(point)
    return point[1:]


def check(run_example, target, xs):
    inputs = [{"x": x, "y_bit": y_bit} for x in xs for y_bit in (0, 1)]
    wanted = [expected(target.curve, **values) for values in inputs]
    assert [outcome(result) for result in run_example("decompress", target, inputs)] == wanted
    assert "not_on_curve" in wanted


@pytest.mark.parametrize(("name", "path"), TARGETS)
def test_named_curves(run_example, name, path):
    curve, rng = named_curve(name), random.Random(name)
    xs = [0, 1, curve.generator[0], 1 << curve.degree, 1 << 255]
    xs += (rng.getrandbits(curve.degree) for _ in range(8))
    check(run_example, Target(curve, path), xs)


def test_every_x_in_a_small_field(run_example):
    rng = random.Random(1)
    curve = random_curve(rng, random_field(rng, "dense", 7).polynomial)
    check(run_example, Target(curve, "dense"), range(1 << 7))


def openssl_point(name, scalar, form):
    """The public key of a private one, as the openssl command encodes it."""
    size = -(-named_curve(name).degree // 8)
    text = (
        "asn1=SEQUENCE:key\n[key]\nversion=INTEGER:1\n"
        f"secret=FORMAT:HEX,OCTETSTRING:{scalar:0{2 * size}x}\ncurve=EXPLICIT:0,OID:{name}\n"
    )
    key = openssl("asn1parse -genconf /dev/stdin -noout -out /dev/stdout", text.encode())
    public = openssl(f"ec -inform DER -pubout -outform DER -conv_form {form}", key)
    point = public[-1 - size * (1 if form == "compressed" else 2) :]
    return point[0], *(int.from_bytes(point[at : at + size]) for at in range(1, len(point), size))


def openssl(arguments, data):
    command = ["openssl", *arguments.split()]
    return subprocess.run(command, input=data, check=True, capture_output=True).stdout


@pytest.mark.parametrize(("name", "path"), TARGETS[::2])
def test_openssls_compressed_points(run_example, name, path):
    inputs, wanted = [], []
    for scalar in range(1, 9):
        prefix, x = openssl_point(name, scalar, "compressed")
        inputs.append({"x": x, "y_bit": prefix})
        wanted.append(openssl_point(name, scalar, "uncompressed")[2:])
    assert {values["y_bit"] for values in inputs} == {2, 3}
    results = run_example("decompress", Target(named_curve(name), path), inputs)
    assert [outcome(result) for result in results] == wanted


def test_an_even_degree_is_refused(run_example):
    curve = named_curve("c2pnb176v1")
    inputs = [{"x": curve.generator[0], "y_bit": 0}]
    assert run_example("decompress", Target(curve, "sparse"), inputs)[0].status == EVEN_DEGREE
