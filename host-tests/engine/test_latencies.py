"""The timing table of docs/architecture.md, which people schedule their microcode by."""

import random

import pytest

from curvecard_asm import encode
from curvecard_asm.image import write_image
from curvecard_asm.isa import ISA
from support import records
from support.fields import NAMED, random_field
from support.replay import replay

FIELDS = [
    *NAMED,
    *(random_field(random.Random(m), "sparse", m) for m in (113, 163, 255)),
    *(random_field(random.Random(m), "dense", m) for m in (17, 233)),
]
PASSES = {"named": 1, "sparse": 6, "dense": 9}
EQ, KB = (ISA.conditions[name].value for name in ("EQ", "KB"))


@pytest.fixture
def period(tmp_path):
    """Cycles for each repeat of a list of instructions, or of a function from address to one."""

    def cycles(body, field, repeats):
        words = [encode("ENTRY", count=0, target=1)]
        for _ in range(repeats):
            words += body(len(words)) if callable(body) else body
        image = tmp_path / "chain.img"
        image.write_bytes(write_image([*words, encode("END", count=0, address=0)]))
        (result,) = replay([records.job(0, field.word, field.constants)], "paper", image).results
        assert result.status == "ok"
        return result.cycles

    return lambda body, field=NAMED[0]: (cycles(body, field, 20) - cycles(body, field, 10)) / 10


def test_independent_instructions(period):
    assert period([encode("ADD", ra=0, rb=0, rd=rd) for rd in (1, 2)]) == 2 * 2


def test_alu(period):
    assert period([encode("ADD", ra=0, rb=1, rd=0)]) == 3
    assert period([encode("SQR", ra=0, rd=0)]) == 3
    assert period([encode("ST", ra=0, address=0), encode("LD", address=0, rd=0)]) == 3 + 3


@pytest.mark.parametrize("field", FIELDS, ids=lambda field: f"{field.path}{field.degree}")
def test_multiplier_and_divider(period, field):
    assert period([encode("MUL", ra=0, rb=1, rd=0)], field) == PASSES[field.path] * field.digits + 6
    assert period([encode("DIV", ra=0, rb=1, rd=0)], field) == field.degree + field.bits + 8


def test_flags(period):
    assert (
        period([encode("AND", ra=0, rb=0, rd=1), encode("SEL", cond=EQ, ra=2, rb=2, rd=0)]) == 7 + 3
    )
    assert period([encode("BIT", ra=0), encode("SEL", cond=KB, ra=2, rb=2, rd=0)]) == 6 + 3


def test_branches(period):
    assert period(lambda address: [encode("JMP", target=address + 1)]) == 10
    assert period(lambda address: [encode("BEQ", target=address + 1)]) == 2
