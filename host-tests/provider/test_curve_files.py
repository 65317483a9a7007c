"""A curve file as a TLS 1.3 group."""

import random
from dataclasses import replace
from functools import cache

import pytest

from curvecard import paths
from provider.harness import counted, encode_point, execute, expect_jobs
from provider.tls import handshake, make_certificate
from provider.versions import on_every_openssl
from reference import gf2
from reference.known_order import complex_multiplication_curve, koblitz_curve
from reference.named_curves import named_curve
from reference.prime_curve import PrimeCurve

GROUP = "CURVECARD/house"


@cache
def make_curve(kind):
    """OpenSSL knows none of them, and could not even hold the one with a dense polynomial."""
    rng = random.Random(kind)
    if kind == "binary":
        return koblitz_curve(rng, gf2.random_irreducible(rng, 163), 1)
    return complex_multiplication_curve(rng, 176, [1] if kind == "prime" else range(3, 13))


def write_file(path, curve, **changes):
    is_prime = isinstance(curve, PrimeCurve)
    numbers = {"prime": curve.prime} if is_prime else {"polynomial": curve.polynomial}
    numbers |= {"a": curve.a, "b": curve.b, "gx": curve.generator[0], "gy": curve.generator[1]}
    numbers |= {"order": curve.order, "cofactor": curve.cofactor}
    entries = {key: f'"{value:#x}"' for key, value in numbers.items()}
    entries |= {"name": '"house"', "group_id": "0xfe07"} | changes
    path.write_text("".join(f"{key} = {value}\n" for key, value in entries.items() if value))
    return path


def operations(curve):
    return "keygen", "derive", *(["check"] if curve.cofactor > 1 else [])


@pytest.fixture(params=["card", "no_card"])
def outcome(request):
    return request.param


@pytest.fixture
def start(start_client, tmp_path, dual_card, outcome):
    device = dual_card.path if outcome == "card" else tmp_path / "absent"
    return lambda curve: start_client(
        devices=device, curve_files=write_file(tmp_path / "house.toml", curve)
    )


@pytest.mark.parametrize("kind", ["binary", "prime"])
def test_exchange(start, outcome, kind):
    client = start(curve := make_curve(kind))
    peer = curve.multiply(12345, curve.generator)
    private, public, secret = client.ask("threads", GROUP, encode_point(curve, peer), 1)[0].split()
    assert public == encode_point(curve, curve.multiply(int(private, 16), curve.generator))
    assert secret == encode_point(curve, curve.multiply(int(private, 16), peer))[2:][: len(secret)]
    assert len(secret) == len(public) // 2 - 1
    assert client.new_counts() == counted("house", outcome, *operations(curve))


@pytest.mark.parametrize("kind", ["binary", "prime with a cofactor"])
def test_bad_points(start, kind):
    client, rng = start(curve := make_curve(kind)), random.Random(0)
    (x, y), good = curve.generator, encode_point(curve, curve.generator)
    outside = curve.generator
    while curve.multiply(curve.order, outside) is None:
        outside = curve.random_point(rng)
    for point, reason in [
        (encode_point(curve, outside), "wrong order"),
        (encode_point(curve, (x, y ^ 1)), "point is not on curve"),
        ("04" + "f" * (len(good) - 2), "coordinates out of range"),
        *((point, "invalid encoding") for point in ("00", good[:-2], "06" + good[2:], "-")),
    ]:
        assert client.refusal("check", GROUP, point) == reason
        assert client.refusal("derive", GROUP, "1234", point, "unchecked", 0) == reason


@pytest.mark.parametrize("name", ["sect163k1", "secp160r1"])
def test_key_pairs_are_checked_as_the_default_provider_checks_them(start, default, name):
    client = start(curve := named_curve(name))
    point = encode_point(curve, curve.multiply(5, curve.generator))
    for private, verdicts in {5: "1 1 1", 6: "1 0 0", 0: "0 0 0"}.items():
        assert default.ask("validate", name, private, point) == [verdicts]
        assert client.ask("validate", GROUP, private, point) == [verdicts]


def test_share_from_another_curve_is_blamed_on_the_peer(tmp_path, openssl, make_setup):
    curves = {"server": named_curve("brainpoolP256r1"), "client": named_curve("prime256v1")}
    make_certificate(tmp_path, "a", "P-256")
    server, client = (
        make_setup(curve_files=write_file(tmp_path / end, curve), curves="none").config
        for end, curve in curves.items()
    )
    options = "-groups house -cert a.crt -key a.key"
    result = handshake(tmp_path, (openssl, server, options), (openssl, client, options))
    assert "alert illegal parameter" in result.stderr


def test_the_example_is_a_group(tmp_path, openssl, make_setup, dual_card):
    file = paths.ROOT / "examples/curves/frp256v1.toml"
    server = make_setup(devices=dual_card.path, curve_files=file, curves="frp256v1")
    client = make_setup(curve_files=file, curves="none")
    make_certificate(tmp_path, "a", "P-256")
    options = "-groups frp256v1 -cipher DEFAULT@SECLEVEL=3 -CAfile a.crt"
    ours = openssl, server.config, f"{options} -cert a.crt -key a.key"
    with expect_jobs(dual_card, 2):
        assert handshake(tmp_path, ours, (openssl, client.config, options)).returncode == 0


@on_every_openssl
@pytest.mark.parametrize("kind", ["binary", "prime"])
def test_handshake(tmp_path, openssl, make_setup, dual_card, kind):
    """The client's end is in software. The curves are too small for a higher security level."""
    curve = make_curve(kind)
    file = write_file(tmp_path / "house.toml", curve)
    server = make_setup(devices=dual_card.path, curve_files=file, curves="house")
    client = make_setup(curve_files=file, curves="none")
    make_certificate(tmp_path, "a", "P-384")
    options = "-groups house -cipher DEFAULT@SECLEVEL=1 -CAfile a.crt"
    ends = [
        (openssl, server.config, f"{options} -cert a.crt -key a.key"),
        (openssl, client.config, options),
    ]
    result = handshake(tmp_path, *ends)
    assert result.returncode == 0, result.stderr
    assert "TLSv1.3" in result.stderr
    for setup, outcome, operation in (server, "card", "sign"), (client, "policy", "verify"):
        expected = counted("house", outcome, *operations(curve))
        assert setup.new_counts() == expected | counted("secp384r1", "policy", operation)


def test_security_level_counts_the_curves_size(tmp_path, openssl, make_setup):
    setup = make_setup(curve_files=write_file(tmp_path / "c", make_curve("prime")), curves="none")
    make_certificate(tmp_path, "a", "P-256")
    options = "-groups house:X25519 -CAfile a.crt -cipher DEFAULT@SECLEVEL=2"
    server = openssl, setup.config, f"{options} -cert a.crt -key a.key"
    assert handshake(tmp_path, server, (openssl, setup.config, options)).returncode == 0
    assert {name.split()[0] for name in setup.new_counts()} == {"X25519", "prime256v1"}


def complaint(make_setup, *files):
    setup = make_setup(curve_files=", ".join(map(str, files)))
    result = execute(["openssl", "list", "-providers"], OPENSSL_CONF=setup.config)
    assert ("curvecard" in result.stdout) == (not result.stderr)
    return result.stderr


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": None}, "a TLS group needs"),
        ({"group_id": None}, "a TLS group needs"),
        ({"gx": None, "gy": None}, "a TLS group needs"),
        ({"order": None, "cofactor": None}, "a TLS group needs"),
        ({"group_id": 23}, "private code point"),
        ({"group_id": 0xFF00}, "private code point"),
        ({"name": '"p-256"'}, "'name' is taken"),
        ({"name": '"FFDHE2048"'}, "'name' is taken"),
        ({"name": '"explicit"'}, "'name' is taken"),
        *(({"name": f'"{n}"'}, "meaning of its own") for n in ("all", "None", "auto", "DEFAULT")),
        ({"b": '"0x5"'}, "not on the curve"),
    ],
)
def test_unfit_file_is_named_with_the_cause(tmp_path, make_setup, changes, cause):
    file = write_file(tmp_path / "house.toml", make_curve("prime"), **changes)
    message = complaint(make_setup, file)
    assert f"{file}: " in message
    assert cause in message


def test_missing_file(tmp_path, make_setup):
    assert f"{tmp_path}/absent: No such file" in complaint(make_setup, tmp_path / "absent")


def test_two_files(tmp_path, make_setup):
    curve = make_curve("prime")
    first = write_file(tmp_path / "first", curve)

    def beside(other=curve, **changes):
        return complaint(make_setup, first, write_file(tmp_path / "second", other, **changes))

    assert beside() == beside(name='"other"', group_id=0xFE08) == ""
    assert "has this 'group_id'" in beside(name='"other"')
    assert "has this 'name'" in beside(group_id=0xFE08)
    assert "has this 'name'" in beside(name='"HOUSE"')
    assert "has this 'name'" in beside(replace(curve, generator=curve.negate(curve.generator)))


def test_most_files(tmp_path, make_setup):
    curve = complex_multiplication_curve(random.Random(0), 32)
    files = [
        write_file(tmp_path / str(n), curve, name=f'"c{n}"', group_id=0xFE00 + n) for n in range(65)
    ]
    assert complaint(make_setup, *files[:64]) == ""
    assert "64 curve files at most" in complaint(make_setup, *files)
