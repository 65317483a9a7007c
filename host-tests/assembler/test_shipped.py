"""The microcode that ships."""

import pytest

from curvecard import paths
from curvecard_abi import ABI
from curvecard_asm import assemble
from curvecard_asm.disassembler import disassemble
from support.assembling import BINARY, build
from support.configs import CONFIGS

MAIN = paths.ROOT / "hw/microcode/main.s"


@pytest.mark.parametrize("config", paths.config_names())
def test_it_is_constant_time_with_its_keys_secret_and_nothing_declassified(config):
    assembly = assemble(MAIN, CONFIGS[config])
    assert assembly.leaks + assembly.declassifications + assembly.warnings == ()
    for standard in ABI.programs.values():
        program = assembly.programs[standard.id]
        assert "k" not in [program.inputs[address] for address in program.public_addresses]


def test_it_disassembles_to_instructions():
    words = assemble(MAIN, BINARY).words
    listing = disassemble(words)
    assert ".word" not in listing
    assert build(listing).words == words
