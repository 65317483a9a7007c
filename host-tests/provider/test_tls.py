"""Handshakes, and the groups that they may use."""

import pytest

from provider.harness import counted, exchanges, execute
from provider.test_commands import ALL_CURVES
from provider.tls import handshake, make_certificate
from provider.versions import on_every_openssl, on_newer_openssl

NO_PROVIDER = "/dev/null"
IDENTITY = "-cert a.crt -key a.key"


@pytest.fixture
def connect(tmp_path, openssl, make_setup):
    """Each end has the provider in turn. Gives the counts of the server, and of the client."""

    def run(card, server_options, client_options):
        setup, counts = make_setup(devices=card.path), []
        for server, client in (setup.config, NO_PROVIDER), (NO_PROVIDER, setup.config):
            ends = (openssl, server, server_options), (openssl, client, client_options)
            result = handshake(tmp_path, *ends)
            assert result.returncode == 0, result.stderr
            counts.append(setup.new_counts())
        return counts

    return run


def assert_offloaded(connect, directory, card, options, group, key_curve):
    make_certificate(directory, "a", key_curve)
    assert connect(card, f"{options} {IDENTITY}", f"{options} -CAfile a.crt") == [
        exchanges(group, "card") | counted(key_curve, "card", operation)
        for operation in ("sign", "verify")
    ]


@on_every_openssl
@pytest.mark.parametrize(("version", "group"), [("-tls1_3", "X25519"), ("-tls1_2", "prime256v1")])
def test_handshake(connect, tmp_path, dual_card, version, group):
    options = f"{version} -groups {group}"
    assert_offloaded(connect, tmp_path, dual_card, options, group, "prime256v1")


def test_binary_curves(connect, tmp_path, dual_card):
    options = "-tls1_2 -groups sect239k1:sect233r1"
    assert_offloaded(connect, tmp_path, dual_card, options, "sect239k1", "sect233r1")


@pytest.mark.long
def test_x448_and_p384(connect, tmp_path, wide_card):
    assert_offloaded(connect, tmp_path, wide_card, "-tls1_3 -groups X448", "X448", "secp384r1")


@on_newer_openssl
@pytest.mark.parametrize(
    ("group", "half"), [("X25519MLKEM768", "X25519"), ("SecP256r1MLKEM768", "prime256v1")]
)
def test_classical_half_of_a_hybrid_group(connect, tmp_path, dual_card, group, half):
    assert_offloaded(connect, tmp_path, dual_card, f"-groups {group}", half, "prime256v1")


@on_every_openssl
def test_chain_with_keys_that_the_card_does_not_serve(connect, tmp_path, dual_card):
    """Both ends present it. Each link's signature is checked with the key above it."""
    issuer = None
    for name, key in ("root", "RSA"), ("wide", "P-521"), ("served", "sect233k1"), ("a", "P-384"):
        make_certificate(tmp_path, name, key, issuer)
        issuer = name
    chain = "".join((tmp_path / f"{name}.crt").read_text() for name in ("served", "wide"))
    (tmp_path / "chain").write_text(chain)
    options = f"-groups X448 {IDENTITY} -cert_chain chain -CAfile root.crt"
    expected = exchanges("X448", "curve") | counted("secp384r1", "curve", "sign", "verify")
    expected |= counted("secp521r1", "curve", "verify") | counted("sect233k1", "card", "verify")
    assert connect(dual_card, f"{options} -Verify 5", options) == [expected, expected]


@on_every_openssl
def test_no_group_disappears(cardless, default):
    others = "X25519", "X448", "P-256", "ffdhe2048", "brainpoolP256r1tls13", "X25519MLKEM768"
    answers = [
        [answer for name in (*ALL_CURVES, *others) for answer in asked.ask("group", name)]
        for asked in (cardless, default)
    ]
    assert answers[0] == answers[1]
    assert {"secp384r1", "X25519", "X448", "ffdhe2048"} <= set(answers[0])


@on_newer_openssl
def test_openssl_lists_the_same_groups(openssl, make_setup):
    def listed(config):
        result = execute([openssl.command, "list", "-tls-groups"], OPENSSL_CONF=config)
        return sorted(result.stdout.strip().split(":"))

    assert listed(make_setup().config) == listed(NO_PROVIDER)
    assert "X25519MLKEM768" in listed(NO_PROVIDER)
