"""Data memory as every random program sees it: its inputs, and the state that it dumps."""

from typing import NamedTuple

from curvecard_asm import encode
from curvecard_asm.isa import ISA

CONDITIONS = [condition.value for condition in ISA.conditions.values()]


class FieldWords(NamedTuple):
    constants: tuple[int, int, int]
    word: int
    mask: int


# Data memory. The inputs come first, and the outputs start at WIDE.
OTHER_FIELDS = FieldWords((0, 1, 2), 3, 4), FieldWords((5, 6, 7), 8, 9)
COUNT = 10
WIDE = range(11, 13)
NARROW = range(13, 16)
# Each is written from one place, so it keeps a result that the program goes on to overwrite.
LOG = range(16, 26)
DUMP = LOG.stop


def random_inputs(rng, fields, bits):
    """For a program that starts in the first field, and whose operands have `bits` bits."""
    first, *others = fields
    inputs = []
    for field in others:
        word = rng.getrandbits(bits - 16) << 16 | field.word
        inputs += *field.constants, word, (1 << field.bits) - 1
    # Only the low 16 bits of a count matter. A one near its top ends a loop that shifts it.
    inputs.append((rng.getrandbits(bits - 16) | 1 << bits - 20) << 16 | rng.randrange(4))
    inputs += (rng.getrandbits(bits) for _ in WIDE)
    return [*inputs, *(first.operand(rng) for _ in NARROW)]


def dump_routine(rng, config):
    """Adds the registers and the conditions to the outputs, and ends the job."""
    order = rng.sample(range(config.registers), config.registers)
    yes, no, chosen = order[:3]
    words = [encode("ST", ra=register, address=DUMP + register) for register in order]
    words += encode("LDI", value=1, rd=yes), encode("LDI", value=0, rd=no)
    for address, condition in enumerate(CONDITIONS, DUMP + config.registers):
        words.append(encode("SEL", cond=condition, ra=yes, rb=no, rd=chosen))
        words.append(encode("ST", ra=chosen, address=address))
    return [*words, encode("END", address=WIDE.start, count=address + 1 - WIDE.start)]
