import re

import pytest

from curvecard.curve_file import load_curve_file
from curvecard.library import CurvecardError
from reference.named_curves import ecparam, named_curve
from support.curves import parameters_of, toml_of

CURVE = named_curve("sect233r1")
TOML = toml_of(CURVE)
PEM = ecparam("-name", "sect233r1", "-param_enc", "explicit")


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "curve"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_curve_file(path)

    return load


def respelt(spell):
    return re.sub(r'"0x(\w+)"', lambda number: spell(number[1]), TOML)


def grouped(digits, size, separator):
    return separator.join(re.findall(f".{{1,{size}}}", digits))


def without(key):
    return re.sub(f"(?m)^{key} = .*\n", "", TOML)


SPELLINGS = {
    "toml": TOML,
    "bare hex": respelt(lambda digits: f'"{digits}"'),
    "upper case": respelt(lambda digits: f'"0X{digits.upper()}"'),
    "spaces": respelt(lambda digits: f'"{grouped(digits, 8, " ")}"'),
    "colons": respelt(lambda digits: f'"00:{grouped(digits, 2, ":")}"'),
    "several lines": respelt(lambda digits: '"""\n' + grouped(digits, 16, "\n") + '"""'),
    "integers": respelt(lambda digits: f"0x{digits}"),
    "pem": PEM,
    "pem with text": ecparam("-name", "sect233r1", "-param_enc", "explicit", "-text"),
    "pem with a name": ecparam("-name", "sect233r1"),
    "pem compressed": ecparam(
        "-name", "sect233r1", "-param_enc", "explicit", "-conv_form", "compressed"
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings(load, spelling):
    assert load(SPELLINGS[spelling]).parameters == parameters_of(CURVE)


@pytest.mark.parametrize("text", [TOML, PEM], ids=["toml", "pem"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", " \n\n\t"),
        lambda text: text.rstrip(),
        lambda text: "# López…\u2028Dahab\n" + text,
        lambda text: ("# López\n" + text).encode("latin-1"),
    ],
)
def test_ways_of_saving(load, text, save):
    assert load(save(text)).parameters == parameters_of(CURVE)


def test_the_keys_for_tls(load):
    file = load(TOML + 'name = "our-curve_1"\ngroup_id = 0xFE01\n')
    assert (file.name, file.group_id) == ("our-curve_1", 0xFE01)


FAULTS = [
    ("", "missing key 'polynomial'"),
    (without("b"), "missing key 'b'"),
    (without("gy"), "missing key 'gy', which 'gx' needs"),
    (without("order"), "missing key 'order', which 'cofactor' needs"),
    (TOML.replace("polynomial", "polynomal"), "unknown key 'polynomal': did you mean 'polynomial'"),
    (TOML.replace("gx", "Gx"), "did you mean 'gx'"),
    ("[curve]\n" + TOML, "unknown key 'curve': the keys are"),
    (TOML + 'a = "0x1"\n', "line 8"),
    (TOML.replace("polynomial", "prime"), "prime fields are not served"),
    (TOML + 'prime = "0x7"', "not both"),
    (without("a") + 'a = "0xg"', "'a' must be a hex string"),
    (without("a") + "a = -1", "'a' must be a hex string"),
    (without("a") + "a = true", "'a' must be a hex string"),
    (without("a") + "a = " + "[" * 5000, "no nested values"),
    (without("order") + f'order = "{CURVE.order}"', "'order' could be hex or decimal"),
    (without("order") + f"order = {CURVE.order + 2}", "the order is wrong"),
    (without("b") + "b = 0", "singular"),
    (without("gx") + "gx = 1", "generator is not on the curve"),
    (without("polynomial") + "polynomial = 0x15", "reducible"),
    (TOML + 'name = "a\\nb = $c"', "'name' must be"),
    (TOML + "group_id = 65536", "'group_id' must be"),
    (TOML + "#" * 65536, "at most 65536 bytes"),
    (TOML.encode("utf-16"), "save it as UTF-8"),
    (ecparam("-name", "prime256v1", "-param_enc", "explicit"), "prime fields are not served"),
    (ecparam("-name", "sect283k1", "-param_enc", "explicit"), "too wide"),
    (PEM.replace("EC PARAMETERS", "CERTIFICATE"), "no EC PARAMETERS"),
    (PEM[:200], "bad EC PARAMETERS"),
]


@pytest.mark.parametrize(("content", "cause"), FAULTS, ids=[cause for _, cause in FAULTS])
def test_faults_name_the_file_and_the_cause(load, content, cause):
    with pytest.raises(CurvecardError, match=f"/curve: .*{re.escape(cause)}"):
        load(content)


def test_a_directory(tmp_path):
    with pytest.raises(CurvecardError, match="Is a directory"):
        load_curve_file(tmp_path)
