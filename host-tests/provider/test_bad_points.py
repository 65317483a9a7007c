"""Points that must never be multiplied by a secret, on the card or in software."""

import random
from functools import cache

import pytest

from provider.harness import Refused, encode_point, expect_jobs
from reference.named_curves import named_curve

# Cofactors 2, 4 and 6, and a field that is too wide for the card.
SERVED = ["sect233r1", "sect233k1", "c2tnb191v3"]
UNSERVED = "sect283k1"
PRIVATE = "123457"


@cache
def points_outside_subgroup(name):
    """Every point whose order divides the cofactor, and two of their sums with the generator."""
    curve, rng = named_curve(name), random.Random(name)
    small = set()
    while len(small) < curve.cofactor - 1:
        point = seed = curve.multiply(curve.order, curve.random_point(rng))
        while point:
            small.add(point)
            point = curve.add(point, seed)
    mixed = [curve.add(point, curve.generator) for point in (min(small), max(small))]
    return [encode_point(curve, point) for point in sorted(small) + mixed]


def assert_refused_everywhere(client, name, point, reason):
    with pytest.raises(Refused, match=reason):
        client.ask("check", name, point)
    for options in [], ["ecdh-cofactor-mode:1"]:
        with pytest.raises(Refused, match=reason):
            client.derive(name, PRIVATE, point, *options, checked=False)


def refuse_outside_subgroup(client, name, outcome):
    points = points_outside_subgroup(name)
    for point in points:
        assert_refused_everywhere(client, name, point, "wrong order")
    assert client.new_counts() == {
        f"{name} check {outcome}": len(points),
        f"{name} derive {outcome}": 2 * len(points),
    }


@pytest.mark.parametrize("name", SERVED)
def test_wrong_order_on_the_card(client, card, name):
    jobs = 3 * len(points_outside_subgroup(name))
    with expect_jobs(card, jobs, failed=jobs):
        refuse_outside_subgroup(client, name, "card")


@pytest.mark.parametrize("name", [*SERVED, UNSERVED])
def test_wrong_order_in_software(start_client, tmp_path, name):
    client = start_client(device=tmp_path / "absent")
    refuse_outside_subgroup(client, name, "curve" if name == UNSERVED else "no_card")


@pytest.mark.parametrize("name", ["sect233r1", UNSERVED])
def test_no_point_of_the_curve(client, card, name):
    """OpenSSL's decoding stops these, and they cost the card nothing."""
    curve = named_curve(name)
    x, y = curve.generator
    with expect_jobs(card, 0):
        for point, reason in [
            ((x, y ^ 1), "not on curve"),
            ((x ^ curve.polynomial, y), "invalid encoding"),
            ((x, y ^ curve.polynomial), "invalid encoding"),
            (None, "point at infinity"),
        ]:
            assert_refused_everywhere(client, name, encode_point(curve, point), reason)


@pytest.mark.parametrize("name", ["sect233r1", UNSERVED])
def test_changed_key_is_checked_again(start_client, tmp_path, name):
    client, curve = start_client(device=tmp_path / "absent"), named_curve(name)
    good = encode_point(curve, curve.generator)
    client.ask("recheck", name, PRIVATE, good, good)
    with pytest.raises(Refused, match="wrong order"):
        client.ask("recheck", name, PRIVATE, good, points_outside_subgroup(name)[-1])
