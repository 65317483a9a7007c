"""Shorthands for the assembler's tests. In their sources, ` / ` separates lines."""

from functools import cache

import pytest

from curvecard import paths
from curvecard_asm import AssemblyError, assemble, assemble_text
from support.configs import CONFIGS

BINARY, DUAL = CONFIGS["binary"], CONFIGS["dual"]

PAPER_EXAMPLE = """\
      LD(0,R0)
loop: SL(R0,R0)
      BMZ(loop)
      MUL(R0,R0,R1)
      ST(R1,1)
      END
"""


@cache
def shipped(name):
    config = CONFIGS[name]
    return assemble(paths.MICROCODE / config.microcode, config, paths.MICROCODE_INCLUDES)


def build(source, config=BINARY):
    return assemble_text(source.replace(" / ", "\n"), config, "test.s")


def errors(source, config=BINARY):
    with pytest.raises(AssemblyError) as caught:
        build(source, config)
    return caught.value.diagnostics


def program(body, head=""):
    return f"{head} / .program 0 / {body} / END / .endprogram"
