"""examples/binary/elgamal.s and add.s."""

import random

import pytest

from engine.jobs import Target, outcome
from reference.named_curves import named_curve

TARGETS = [
    ("sect163r2", "named"),
    ("sect233k1", "named"),
    ("sect113r1", "sparse"),
    ("sect113r2", "dense"),
]


class Parties:
    """A key pair and a nonce. Each method gives a job's inputs."""

    def __init__(self, name, path):
        self.curve = curve = named_curve(name)
        self.target, rng = Target(curve, path), random.Random(name)
        self.d, self.k = rng.randrange(1, curve.order), rng.randrange(1, curve.order)
        self.key, self.c1 = (curve.multiply(n, curve.generator) for n in (self.d, self.k))
        self.mask, self.message = curve.multiply(self.k, self.key), self.target.point(rng)

    def encrypt(self, **changes):
        points = {"": self.curve.generator, "key": self.key, "message": self.message}
        return _inputs(self.k, points, **changes)

    def decrypt(self, **changes):
        return _inputs(self.d, {"": self.c1, "c2": self.message}, **changes)


def _inputs(scalar, points, k=None, base=None, **changes):
    inputs = {"k": scalar if k is None else k}
    for name, point in (points | changes | ({"": base} if base else {})).items():
        inputs |= zip((f"{name}_{axis}".lstrip("_") for axis in "xy"), point, strict=True)
    return inputs


@pytest.mark.parametrize(("name", "path"), TARGETS)
def test_encryption_and_decryption(run_example, name, path):
    parties = Parties(name, path)
    curve, mask = parties.curve, parties.mask
    # Encryption adds equal points for the second, and decryption for the third.
    messages = [parties.message, mask, curve.negate(curve.add(mask, mask))]
    inputs = [parties.encrypt(message=message) for message in messages]
    texts = [outcome(result) for result in run_example("elgamal_encrypt", parties.target, inputs)]
    assert texts == [(*parties.c1, *curve.add(message, mask)) for message in messages]
    inputs = [parties.decrypt(base=text[:2], c2=text[2:]) for text in texts]
    results = run_example("elgamal_decrypt", parties.target, inputs)
    assert [outcome(result) for result in results] == messages


@pytest.mark.parametrize(("name", "path"), TARGETS[::2])
def test_infinity_is_a_status(run_example, name, path):
    parties = Parties(name, path)
    curve, mask = parties.curve, parties.mask
    for program, inputs in {
        "elgamal_encrypt": [parties.encrypt(message=curve.negate(mask)), parties.encrypt(k=0)],
        "elgamal_decrypt": [parties.decrypt(c2=mask), parties.decrypt(k=curve.order)],
    }.items():
        assert [outcome(r) for r in run_example(program, parties.target, inputs)] == [None, None]


@pytest.mark.parametrize(
    ("action", "point"),
    [
        *(("encrypt", point) for point in ("base", "key", "message")),
        *(("decrypt", point) for point in ("base", "c2")),
    ],
)
@pytest.mark.parametrize("name", ["sect163r2", "sect233k1"], ids=["by trace", "by order"])
def test_each_point_is_checked(run_example, name, action, point):
    parties = Parties(name, "named")
    curve, (x, y) = parties.curve, parties.message
    bad = {
        "out_of_range": (x ^ curve.polynomial, y),
        "not_on_curve": (x, y ^ 1),
        "wrong_subgroup": curve.add((x, y), curve.point_of_order_two),
    }
    inputs = [getattr(parties, action)(**{point: value}) for value in bad.values()]
    results = run_example(f"elgamal_{action}", parties.target, inputs)
    assert [outcome(result) for result in results] == [*bad]


def test_equal_and_opposite_points_take_the_time_of_any_others(run_example):
    parties = Parties("sect163r2", "named")
    messages = parties.message, parties.mask, parties.curve.negate(parties.mask)
    jobs = ([parties.encrypt(message=message)] for message in messages)
    assert len({run_example("elgamal_encrypt", parties.target, job)[0].cycles for job in jobs}) == 1
