"""Words that an engine must refuse, and bits that it must ignore."""

from curvecard_abi import ABI
from curvecard_asm import encode
from curvecard_asm.isa import ISA
from support import records

OPCODE = ISA.fields["opcode"]
UNKNOWN_OPCODES = sorted(
    {*range(OPCODE.maximum + 1)} - {i.opcode for i in ISA.instructions.values()}
)


def out_of_range(config):
    """Each instruction and field that can name what the config lacks, with the least such value."""
    limits = {
        "register": config.registers,
        "field_register": len(ISA.field_registers),
        "condition": len(ISA.conditions),
        "data_address": config.data_words,
        "code_address": config.code_words,
    }
    return [
        # An END without outputs may point just past the last word.
        (instruction.name, field, limits[field.kind] + (instruction.name == "END"))
        for instruction in ISA.instructions.values()
        for field in instruction.operands + instruction.implicit
        if limits.get(field.kind, field.maximum + 1) <= field.maximum
    ]


def illegal_word(rng, config, target):
    """Illegal outside a subroutine. `target` is a good place to go."""
    name, field, least = rng.choice(out_of_range(config))
    return rng.choice(
        [
            encode(name, **{field.name: least}),
            encode(name, **{field.name: rng.randint(least, field.maximum)}),
            rng.choice(UNKNOWN_OPCODES) << OPCODE.lsb | rng.getrandbits(OPCODE.lsb),
            encode("END", address=config.data_words - 1, count=2),
            encode("ENTRY", target=target),
            encode("RET"),
        ]
    )


def bad_field_word(rng, config):
    no_path = rng.randrange(len(ABI.enums["path"].values), 16) << ABI["field_degree_bits"]
    return rng.choice(
        [
            records.field_word(rng.randrange(config.width, 1000), "dense"),
            records.field_word(config.width, "sparse"),
            records.field_word(0, "dense"),
            records.field_word(rng.randrange(1, 163), "named"),
            no_path | 163,
        ]
    )


def with_spare_bits(rng, name, word):
    instruction = ISA.instructions[name]
    used = sum(field.mask for field in instruction.operands + instruction.implicit)
    return word | rng.getrandbits(OPCODE.lsb) & ~used
