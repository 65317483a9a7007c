"""The provider owns EC, X25519 and X448, so their keys must be good for all that they were."""

import pytest

from provider.harness import Refused, counted, encode_point, execute
from provider.versions import on_every_openssl
from reference.named_curves import named_curve

OPERATIONS = "keygen", "check", "derive", "sign", "verify"


def test_unnamed_curve(tmp_path, make_setup, dual_card):
    """sect163r2's equation with twice its generator is a curve that OpenSSL has no name for."""
    curve, setup = named_curve("sect163r2"), make_setup(devices=dual_card.path)
    generator = curve.add(curve.generator, curve.generator)
    options = {
        "field-type": "characteristic-two-field",
        "hexgenerator": encode_point(curve, generator),
        "p": curve.polynomial,
        **{name: getattr(curve, name) for name in ("a", "b", "order", "cofactor")},
    }
    genpkey = "genpkey -algorithm EC " + " ".join(f"-pkeyopt {k}:{v}" for k, v in options.items())
    for command, config in [
        (f"{genpkey} -out a.pem", setup.config),
        (f"{genpkey} -out b.pem", "/dev/null"),
        ("pkey -in a.pem -check -pubout -out a.pub", "/dev/null"),
        ("pkey -in b.pem -pubout -out b.pub", setup.config),
        ("pkeyutl -derive -inkey a.pem -peerkey b.pub -out ab", setup.config),
        ("pkeyutl -derive -inkey b.pem -peerkey a.pub -out ba", "/dev/null"),
        ("dgst -sign a.pem -out signature a.pub", setup.config),
        ("dgst -verify a.pub -signature signature a.pub", setup.config),
    ]:
        execute(["openssl", *command.split()], tmp_path, OPENSSL_CONF=config).check_returncode()
    assert (tmp_path / "ab").read_bytes() == (tmp_path / "ba").read_bytes()
    assert setup.new_counts() == counted("explicit", "curve", *OPERATIONS)


@on_every_openssl
@pytest.mark.parametrize(
    "words",
    [
        "sect233r1",
        "sect163k1 encoding:explicit use-cofactor-flag:1",
        "sect163k1 point-format:compressed",
        "P-256 point-format:compressed",
        "sect409k1 use-cofactor-flag:1",
        "SM2",
        "X25519",
        "X448",
    ],
)
def test_fresh_key_has_the_same_uses(start_client, default, dual_card, words):
    client = start_client(devices=dual_card.path, operations="keygen")
    assert client.ask("use", words) == default.ask("use", words)
    outcome = "curve" if words.split()[0] in ("sect409k1", "SM2", "X448") else "card"
    assert [name.split()[2] for name in client.new_counts() if "keygen" in name] == [outcome]


@on_every_openssl
@pytest.mark.parametrize("name", ["sect233r1", "prime256v1", "X25519", "X448"])
def test_encodings_are_the_same(cardless, default, name):
    private, point = default.keygen(name)
    compressed = [] if name[0] == "X" else ["02" + point[2 : len(point) // 2 + 1]]
    for form in point, *compressed:
        words = "encode", name, private, form
        assert cardless.ask(*words) == default.ask(*words)


@on_every_openssl
@pytest.mark.parametrize("name", ["unknown", "X25519/X448", "EC/X25519", "secp256r1"])
def test_names_of_curves_are_the_same(cardless, default, name):
    def succeeds(client):
        try:
            return bool(client.keygen(name))
        except Refused as refused:
            return str(refused)

    assert succeeds(cardless) == succeeds(default)
