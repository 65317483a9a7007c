"""X25519 and X448."""

import pytest

from provider.harness import exchanges, expect_jobs
from provider.versions import on_every_openssl
from reference.montgomery import X448, X25519

CURVES = {"X25519": X25519, "X448": X448}

# RFC 7748, section 6.1: Alice's private key, Bob's public key, and their secret.
ALICE = "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
BOB = "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"
SHARED = "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"


def as_u(name, number):
    return number.to_bytes(CURVES[name].size, "little").hex()


def exchange(client, default, name):
    curve, theirs = CURVES[name], default.keygen(name)
    private, public = client.keygen(name)
    scalar = int.from_bytes(bytes.fromhex(private), "little")
    assert scalar == curve.clamp(scalar)
    assert public == as_u(name, curve.multiply(scalar, curve.base))
    default.assert_agrees(name, private, public, client.derive(name, private, theirs[1]), theirs)


@on_every_openssl
def test_x25519_on_the_card(dual, default, dual_card):
    with expect_jobs(dual_card, 2):
        exchange(dual, default, "X25519")
    assert dual.new_counts() == exchanges("X25519", "card")


def test_x448_on_the_wide_card(wide, default, wide_card):
    with expect_jobs(wide_card, 2):
        exchange(wide, default, "X448")
    assert wide.new_counts() == exchanges("X448", "card")


@on_every_openssl
def test_x448_is_too_wide_for_the_dual_card(dual, default, dual_card):
    with expect_jobs(dual_card, 0):
        exchange(dual, default, "X448")
    assert dual.new_counts() == exchanges("X448", "curve")


def test_without_a_card(cardless, default):
    exchange(cardless, default, "X25519")
    assert cardless.new_counts() == exchanges("X25519", "no_card")


def test_published_exchange(dual):
    assert dual.derive("X25519", ALICE, BOB) == SHARED
    assert dual.new_counts() == {"X25519 derive card": 1}


@pytest.mark.parametrize("u", [X25519.prime + 9, 2**255 + 9, 2**256 - 1, 2])
def test_any_u_will_do(dual, default, u):
    """Above the prime, with the top bit set, and on the twist."""
    arguments = "X25519", ALICE, as_u("X25519", u)
    assert dual.derive(*arguments) == default.derive(*arguments)
    assert dual.new_counts() == {"X25519 derive card": 1}


def assert_zero_is_refused(client, default, name, points):
    private = default.keygen(name)[0]
    for u in points:
        words = "derive", name, private, as_u(name, u), "checked", 0
        assert client.refusal(*words) == default.refusal(*words)
    assert client.new_counts() == {f"{name} derive card": len(points)}


@on_every_openssl
def test_all_zero_secret_is_refused(dual, default):
    assert_zero_is_refused(dual, default, "X25519", [0, 1, X25519.prime - 1, X25519.prime])


@pytest.mark.long
def test_all_zero_x448_secret_is_refused(wide, default):
    assert_zero_is_refused(wide, default, "X448", [1, X448.prime])


@on_every_openssl
def test_buffers_and_keys_of_other_sizes(dual, default):
    for point, room in (BOB, 31), (BOB[:-2], 0), (BOB + "00", 0):
        words = "derive", "X25519", ALICE, point, "checked", room
        assert dual.refusal(*words) == default.refusal(*words)
    assert dual.new_counts() == {}
    assert dual.derive("X25519", ALICE, BOB, room=100) == SHARED
