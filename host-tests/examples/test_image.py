"""examples/main.s as a whole."""

import random

import pytest

from curvecard import paths
from curvecard_asm import assemble
from engine.jobs import Target, outcome
from reference.named_curves import named_curve
from support.configs import CONFIGS


@pytest.mark.parametrize("config", paths.config_names())
def test_it_is_constant_time_with_nothing_declassified(config):
    assembly = assemble(paths.ROOT / "examples/main.s", CONFIGS[config])
    assert assembly.leaks + assembly.declassifications + assembly.warnings == ()
    public = {
        p.inputs[address] for p in assembly.programs.values() for address in p.public_addresses
    }
    assert public == {"scalar_bits", "order", "degree"}


def test_it_holds_the_standard_programs_too(run_example):
    curve = named_curve("sect163r2")
    (x, y), k = curve.generator, random.Random(1).randrange(curve.order)
    [result] = run_example("binary_mul", Target(curve, "named"), [{"x": x, "y": y, "k": k}])
    assert outcome(result) == curve.multiply(k, curve.generator)
