"""Key generation and ECDH, against the default provider."""

import pytest

from provider.harness import Refused, encode_point, exchanges, expect_jobs
from reference.named_curves import binary_curve_names, named_curve

KDF = "kdf-type:X963KDF", "kdf-digest:SHA256", "kdf-outlen:77"


def exchange(client, default, name):
    ours, theirs = client.keygen(name), default.keygen(name)
    default.assert_agrees(name, *ours, client.derive(name, ours[0], theirs[1]), theirs)
    return ours


@pytest.mark.parametrize("name", binary_curve_names())
def test_served_curve(client, default, card, name):
    with expect_jobs(card, 3):
        private, public = exchange(client, default, name)
    assert client.new_counts() == exchanges(name, "card")

    # ECDH cannot tell a public point from its negative.
    curve, scalar = named_curve(name), int(private, 16)
    assert 0 < scalar < curve.order
    assert public == encode_point(curve, curve.multiply(scalar, curve.generator))


@pytest.mark.parametrize(
    "name", ["prime256v1", "secp521r1", "secp112r2", "brainpoolP256r1", "sect283k1", "sect571r1"]
)
def test_other_curve_runs_in_software(client, default, card, name):
    with expect_jobs(card, 0):
        exchange(client, default, name)
    assert client.new_counts() == exchanges(name, "curve")


def test_nist_name_and_compressed_peer(client, default):
    (private, _), (_, point) = default.keygen("B-163"), default.keygen("B-163")
    compressed = "03" + point[2:44]
    assert client.derive("B-163", private, compressed) == default.derive("B-163", private, point)
    assert client.new_counts() == {"sect163r2 check card": 1, "sect163r2 derive card": 1}


@pytest.mark.parametrize(
    ("name", "options", "room"),
    [
        ("sect163r2", ["ecdh-cofactor-mode:1"], 0),
        ("sect233k1", ["ecdh-cofactor-mode:1"], 0),
        ("sect163r2", ["ecdh-cofactor-mode:0"], 0),
        ("sect163r2", KDF, 0),
        ("sect163r2", [*KDF, "kdf-ukm:shared", "ecdh-cofactor-mode:1"], 100),
        ("sect163r2", [], 7),
        ("sect163r2", [], 200),
    ],
)
def test_modes(client, default, name, options, room):
    arguments = name, default.keygen(name)[0], default.keygen(name)[1], *options
    secret = client.derive(*arguments, room=room, checked=False)
    assert secret == default.derive(*arguments, room=room)
    assert client.new_counts() == {f"{name} derive card": 1}


@pytest.mark.parametrize(
    ("options", "room"),
    [(KDF, 76), (["kdf-type:X963KDF", "kdf-outlen:16"], 0), (["kdf-type:unknown"], 0)],
)
def test_bad_kdf_settings_fail_in_both(client, default, options, room):
    arguments = "sect163r2", *default.keygen("sect163r2"), *options
    for asked in client, default:
        with pytest.raises(Refused):
            asked.derive(*arguments, room=room, checked=False)


def test_scalars_at_and_past_the_ends(client, default):
    name = "sect163r2"
    order, point = named_curve(name).order, default.keygen(name)[1]
    for scalar in 1, 2, order - 1, order + 1, 2**168 - 1, 2**200 + 5:
        arguments = name, f"{scalar:x}", point
        assert client.derive(*arguments, checked=False) == default.derive(*arguments)
    for scalar in 0, order:
        with pytest.raises(Refused, match="point at infinity"):
            client.derive(name, f"{scalar:x}", point, checked=False)
    # The default provider does not give out a scalar that is longer than the order.
    assert client.new_counts() == {f"{name} derive card": 7, f"{name} derive fault": 1}


def test_secret_keeps_its_leading_zeros(client):
    curve = named_curve("sect163r2")
    point, scalar = curve.generator, 1
    while point[0] >> 160:
        point, scalar = curve.add(point, curve.generator), scalar + 1
    secret = client.derive("sect163r2", f"{scalar:x}", encode_point(curve, curve.generator))
    assert secret == f"{point[0]:042x}"
