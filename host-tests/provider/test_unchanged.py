"""The provider owns EC, so all that it does not offload must work as it does without it."""

import re
import shlex

import pytest

from provider.harness import Setup, encode_point, execute
from reference.named_curves import ecparam, named_curve

ALL_CURVES = re.findall(r"(?m)^  (\S+) *:", ecparam("-list_curves"))

# Each step may use the files of those before it.
STEPS = """\
genpkey -algorithm EC -pkeyopt group:{curve} -out a.pem
genpkey -algorithm EC -pkeyopt group:{curve} -aes128 -pass pass:secret -out b.pem
genpkey -genparam -algorithm EC -pkeyopt group:{curve} -pkeyopt encoding:explicit -out p.pem
genpkey -paramfile p.pem -out c.pem
ecparam -name {curve} -genkey -conv_form compressed -out d.pem
pkey -in a.pem -check -pubout -out a.pub
pkey -in b.pem -passin pass:secret -check -pubout -out b.pub
pkey -in c.pem -check -pubout -out c.pub
pkey -in d.pem -check -pubout -out d.pub
pkeyutl -derive -inkey a.pem -peerkey d.pub -out ad.secret
pkeyutl -derive -inkey c.pem -peerkey b.pub -out cb.secret
dgst -sha256 -sign a.pem -out signature a.pub
dgst -sha256 -verify a.pub -signature signature a.pub
req -x509 -newkey ec -pkeyopt group:{curve} -noenc -subj /CN=ca -keyout ca.key -out ca.crt
req -new -key a.pem -subj /CN=a -out a.csr
x509 -req -in a.csr -CA ca.crt -CAkey ca.key -out a.crt
verify -auth_level 0 -partial_chain -trusted a.crt a.crt
cms -encrypt -aes128 -in a.pub -out message a.crt
cms -decrypt -in message -inkey a.pem -out plain
pkcs12 -export -in a.crt -inkey a.pem -passout pass: -out a.p12
""".splitlines()


@pytest.fixture
def setup(tmp_path_factory, card):
    return Setup(tmp_path_factory.mktemp("setup"), device=card.path)


def statuses(directory, curve, configs):
    """Runs the steps, with each configuration in turn."""
    directory.mkdir()
    return {
        step: execute(
            ["openssl", *shlex.split(step.format(curve=curve))],
            cwd=directory,
            OPENSSL_CONF=configs[number % len(configs)],
        ).returncode
        for number, step in enumerate(STEPS)
    }


def compare_commands(tmp_path, setup, curve):
    ours, none = setup.config, "/dev/null"
    expected = statuses(tmp_path / "without", curve, [none])
    assert statuses(tmp_path / "with", curve, [ours]) == expected
    assert statuses(tmp_path / "odd", curve, [none, ours]) == expected
    assert statuses(tmp_path / "even", curve, [ours, none]) == expected
    return expected


@pytest.mark.parametrize(
    ("curve", "outcome"), [("sect163r2", "card"), ("prime256v1", "curve"), ("sect283k1", "curve")]
)
def test_commands(tmp_path, setup, curve, outcome):
    assert set(compare_commands(tmp_path, setup, curve).values()) == {0}
    assert setup.new_counts().keys() >= {f"{curve} keygen {outcome}", f"{curve} derive {outcome}"}


@pytest.mark.long
@pytest.mark.parametrize("curve", ALL_CURVES)
def test_commands_on_every_curve(tmp_path, setup, request, curve):
    if curve == "SM2":
        request.applymarker(pytest.mark.xfail(strict=True, reason="see Limits in docs/provider.md"))
    assert compare_commands(tmp_path, setup, curve)[STEPS[0]] == 0


def test_unnamed_curve(tmp_path, setup):
    """sect163r2's equation with twice its generator is a curve that OpenSSL has no name for."""
    curve = named_curve("sect163r2")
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
    ]:
        execute(["openssl", *command.split()], tmp_path, OPENSSL_CONF=config).check_returncode()
    assert (tmp_path / "ab").read_bytes() == (tmp_path / "ba").read_bytes()
    assert setup.new_counts() == {"explicit keygen curve": 1, "explicit derive curve": 1}


@pytest.mark.parametrize(
    "words",
    [
        "sect233r1",
        "sect163k1 encoding:explicit use-cofactor-flag:1",
        "sect163k1 point-format:compressed",
        "P-256 point-format:compressed",
        "sect409k1 use-cofactor-flag:1",
        "SM2",
    ],
)
def test_fresh_key_has_the_same_uses(client, default, words):
    assert client.ask("use", words) == default.ask("use", words)
    assert sum(client.new_counts().values()) == 1


@pytest.mark.parametrize("name", ["sect233r1", "prime256v1"])
def test_encodings_are_the_same(client, default, name):
    private, point = default.keygen(name)
    compressed = "02" + point[2 : len(point) // 2 + 1]
    for words in (name, private, point), (name, private, compressed):
        assert client.ask("encode", *words) == default.ask("encode", *words)


def test_tls_groups_are_the_same(client, default):
    names = [*ALL_CURVES, "X25519", "X448", "ffdhe2048"]
    answers = [
        [answer for name in names for answer in asked.ask("group", name)]
        for asked in (client, default)
    ]
    assert answers[0] == answers[1]
    assert {"sect233r1", "secp384r1", "X25519"} <= set(answers[0])
