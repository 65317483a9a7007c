"""The cycles that `check` prints for a curve."""

import json
import re

import pytest

from curvecard import paths
from reference.named_curves import named_curve

SHIPPED = paths.MICROCODE / "binary/programs.s"
TWO_PROGRAMS = (
    ".program 64 spin / .input secret, n / .public n / LD(n, R0) / LOOP(R0) / NOP / NOP / ENDLOOP"
    " / END / .endprogram / .program 65 rest / END / .endprogram"
)


def cycles(done):
    return {name: int(n) for name, n in re.findall(r"\((\w+)\).* (\d+) cycles", done.stdout)}


@pytest.mark.parametrize(
    ("name", "program", "options"),
    [
        ("sect163r2", "binary_mul", []),
        ("sect163r2", "binary_mul", ["--generic", "--config", "paper"]),
        ("sect113r1", "binary_mul", []),
        ("sect233k1", "binary_mul_order", []),
    ],
)
def test_they_are_those_of_mul(curvecard, name, program, options):
    x, y = named_curve(name).generator
    answer = curvecard("mul", "--curve", name, *options, stdin=f"abcdef {x:x} {y:x}").stdout
    checked = cycles(curvecard("check", SHIPPED, "--curve", name, *options))
    assert checked[program] == json.loads(answer)["cycles"]


def test_it_asks_for_public_inputs_only(curvecard):
    done = curvecard("check", "p.s", "--field", "sect163", source=TWO_PROGRAMS, status=1)
    assert "program 64 (spin): they may depend on public inputs: add n=VALUE\n" in done.stderr
    assert list(cycles(done)) == ["rest"]


def test_they_follow_a_public_input_as_in_trace(curvecard, trace):
    for n in 1, 50:
        done = curvecard("check", "p.s", "--curve", "B-163", f"n={n}", source=TWO_PROGRAMS)
        assert cycles(done)["spin"] == trace(TWO_PROGRAMS, 12345, n).cycles


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("n=1", 2, "need --curve or --field"),
        ("--curve B-163 1 2", 1, "need --program"),
        ("--curve B-163 --program spin 0 65535", 1, "runaway"),
    ],
)
def test_it_says_why_it_has_no_figure(curvecard, arguments, status, message):
    done = curvecard("check", "p.s", *arguments.split(), source=TWO_PROGRAMS, status=status)
    assert (message in done.stderr, cycles(done)) == (True, {})
