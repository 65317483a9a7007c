"""Points that must never be multiplied by a secret, on the card or in software."""

import random
from functools import cache

import pytest

from provider.harness import counted, encode_point, expect_jobs
from provider.versions import on_every_openssl
from reference.named_curves import named_curve

# Cofactors 2, 4 and 6, a prime curve with cofactor 4, and a field that is too wide for the card.
SERVED = ["sect163r2", "sect233k1", "c2tnb191v3", "secp112r2"]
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
    assert reason in client.refusal("check", name, point)
    assert reason in client.refusal("derive", name, PRIVATE, point, "unchecked", 0)


def refuse_outside_subgroup(client, name, outcome):
    points = points_outside_subgroup(name)
    for point in points:
        assert_refused_everywhere(client, name, point, "wrong order")
    assert client.new_counts() == counted(name, outcome, "check", "derive", times=len(points))


@pytest.mark.parametrize("name", SERVED)
def test_wrong_order_on_the_card(dual, dual_card, name):
    jobs = 2 * len(points_outside_subgroup(name))
    with expect_jobs(dual_card, jobs, failed=jobs):
        refuse_outside_subgroup(dual, name, "card")


@pytest.mark.parametrize("name", SERVED)
def test_wrong_order_without_a_card(cardless, name):
    refuse_outside_subgroup(cardless, name, "no_card")


def test_wrong_order_on_a_curve_that_the_card_does_not_serve(dual):
    refuse_outside_subgroup(dual, UNSERVED, "curve")


@pytest.mark.parametrize("name", SERVED)
def test_cofactor_mode_takes_any_point_of_the_curve(dual, cardless, default, name):
    """It is for callers who skip the check. A point of small order leaves no secret."""
    small, *_, mixed = points_outside_subgroup(name)
    for client, outcome in (dual, "card"), (cardless, "no_card"):
        words = "derive", name, PRIVATE, mixed, "unchecked", 0, "ecdh-cofactor-mode:1"
        assert client.ask(*words) == default.ask(*words)
        assert client.new_counts() == counted(name, outcome, "derive")
        words = *words[:3], small, *words[4:]
        assert client.refusal(*words) == default.refusal(*words)


@on_every_openssl
@pytest.mark.parametrize("name", ["sect233r1", "secp521r1", "secp160r1"])
def test_no_point_of_the_curve(dual, default, dual_card, name):
    """OpenSSL stops these, and they cost the card nothing."""
    curve = named_curve(name)
    (x, y), too_large = curve.generator, 256 ** -(-curve.degree // 8) - 1
    with expect_jobs(dual_card, 0):
        for point in (x, y ^ 1), (too_large, y), (x, too_large), None:
            words = "check", name, encode_point(curve, point)
            assert dual.refusal(*words) == default.refusal(*words)
            dual.refusal("derive", name, PRIVATE, words[2], "unchecked", 0)


@pytest.mark.parametrize("name", ["sect163r2", UNSERVED])
def test_changed_key_is_checked_again(dual, cardless, name):
    good = encode_point(named_curve(name), named_curve(name).generator)
    for client in dual, cardless:
        client.ask("recheck", name, PRIVATE, good, good)
        bad = points_outside_subgroup(name)[-1]
        assert client.refusal("recheck", name, PRIVATE, good, bad) == "wrong order"
