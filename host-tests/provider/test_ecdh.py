"""Key generation and ECDH, against the default provider."""

import base64

import pytest

from provider.harness import Refused, counted, encode_point, exchanges, execute, expect_jobs
from provider.versions import on_every_openssl, on_newer_openssl
from reference.named_curves import binary_curve_names, named_curve

KDF = "kdf-type:X963KDF", "kdf-digest:SHA256", "kdf-outlen:77"


def exchange(client, default, name):
    ours, theirs = client.keygen(name), default.keygen(name)
    default.assert_agrees(name, *ours, client.derive(name, ours[0], theirs[1]), theirs)
    return ours


def exchange_on_card(client, default, card, name):
    counts = exchanges(name, "card")
    with expect_jobs(card, len(counts)):
        private, public = exchange(client, default, name)
    assert client.new_counts() == counts

    # ECDH cannot tell a public point from its negative.
    curve, scalar = named_curve(name), int(private, 16)
    assert 0 < scalar < curve.order
    assert public == encode_point(curve, curve.multiply(scalar, curve.generator))


@pytest.mark.parametrize("name", binary_curve_names())
def test_binary_curve(client, default, card, name):
    exchange_on_card(client, default, card, name)


@on_every_openssl
@pytest.mark.parametrize("name", ["prime256v1", "secp112r2", "secp160r1", "sect163r2"])
def test_dual_card(dual, default, dual_card, name):
    """secp112r2 has a cofactor, and secp160r1 an order that is longer than its field."""
    exchange_on_card(dual, default, dual_card, name)


@pytest.mark.parametrize(
    "name",
    [
        "sect283r1",
        *(
            pytest.param(name, marks=pytest.mark.long)
            for name in ("secp384r1", "secp521r1", "sect571k1", "brainpoolP320r1")
        ),
    ],
)
def test_wide_card(wide, default, wide_card, name):
    exchange_on_card(wide, default, wide_card, name)


@pytest.mark.parametrize("name", ["secp384r1", "secp521r1", "sect283k1", "sect571r1"])
def test_curve_too_wide_for_the_card_runs_in_software(dual, default, dual_card, name):
    with expect_jobs(dual_card, 0):
        exchange(dual, default, name)
    assert dual.new_counts() == exchanges(name, "curve")


def test_card_without_the_prime_unit(start_client, start_card, default):
    client = start_client(devices=start_card("binary").path)
    exchange(client, default, "prime256v1")
    assert client.new_counts() == exchanges("prime256v1", "curve")


@on_every_openssl
@pytest.mark.parametrize(("nist_name", "name"), [("B-163", "sect163r2"), ("P-256", "prime256v1")])
def test_nist_name_and_compressed_peer(dual, default, nist_name, name):
    (private, _), (_, point) = default.keygen(name), default.keygen(name)
    compressed = "03" + point[2 : len(point) // 2 + 1]
    assert dual.derive(nist_name, private, compressed) == default.derive(name, private, point)
    assert dual.new_counts() == {k: 1 for k in exchanges(name, "card") if "keygen" not in k}


@on_every_openssl
@pytest.mark.parametrize(
    ("name", "options", "room"),
    [
        ("sect163r2", ["ecdh-cofactor-mode:1"], 0),
        ("sect233k1", ["ecdh-cofactor-mode:1"], 0),
        ("secp112r2", ["ecdh-cofactor-mode:1"], 0),
        ("secp112r1", ["ecdh-cofactor-mode:1"], 0),
        ("sect163r2", ["ecdh-cofactor-mode:0"], 0),
        ("sect163r2", KDF, 0),
        ("sect163r2", [*KDF, "kdf-ukm:shared", "ecdh-cofactor-mode:1"], 100),
        ("sect163r2", [], 7),
        ("sect163r2", [], 200),
    ],
)
def test_modes(dual, default, name, options, room):
    arguments = name, default.keygen(name)[0], default.keygen(name)[1], *options
    secret = dual.derive(*arguments, room=room, checked=False)
    assert secret == default.derive(*arguments, room=room)
    assert dual.new_counts() == {f"{name} derive card": 1}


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
    assert client.new_counts() == {f"{name} derive card": 7, f"{name} derive curve": 1}


def test_secret_keeps_its_leading_zeros(client):
    curve = named_curve("sect163r2")
    point, scalar = curve.generator, 1
    while point[0] >> 160:
        point, scalar = curve.add(point, curve.generator), scalar + 1
    secret = client.derive("sect163r2", f"{scalar:x}", encode_point(curve, curve.generator))
    assert secret == f"{point[0]:042x}"


def public_key_info(name):
    kind = "-algorithm X25519" if name == "X25519" else f"-algorithm EC -pkeyopt group:{name}"
    pem = execute(["sh", "-c", f"openssl genpkey {kind} | openssl pkey -pubout"]).stdout
    return base64.b64decode("".join(pem.splitlines()[1:-1])).hex()


@on_every_openssl
def test_decoded_peer_is_checked_on_the_card(client, card):
    der = public_key_info("sect233k1")
    with expect_jobs(card, 1):
        assert client.ask("decode", der) == ["EC curvecard"]
    assert client.new_counts() == counted("sect233k1", "card", "check")


@on_newer_openssl
def test_caller_may_ask_for_the_default_providers_decoder(client):
    assert client.ask("decode", public_key_info("sect233k1"), "provider=default") == ["EC default"]
    assert client.new_counts() == {}


@on_every_openssl
def test_decoder_leaves_other_keys_alone(client, default):
    for name in "SM2", "X25519":
        der = public_key_info(name)
        assert client.ask("decode", der)[0].split()[0] == default.ask("decode", der)[0].split()[0]
    cut = public_key_info("sect233k1")[:-2]
    assert client.refusal("decode", cut) == default.refusal("decode", cut)


@on_newer_openssl
@pytest.mark.parametrize(("kem", "name"), [(0x10, "prime256v1"), (0x20, "X25519")])
def test_key_from_a_seed_is_the_default_providers(dual, default, kem, name):
    seed = bytes(range(32)).hex()
    assert dual.ask("hpke", kem, seed) == default.ask("hpke", kem, seed)
    assert dual.new_counts().keys() == {f"{name} keygen deterministic"}
