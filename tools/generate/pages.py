"""The reference pages for the records and the instruction set."""

from collections.abc import Iterable

from curvecard_abi import ABI
from curvecard_asm.isa import ISA


def _table(heads: str, rows: Iterable[Iterable[object]]) -> str:
    lines = [heads, " | ".join("---" for _ in heads.split("|"))]
    lines += (" | ".join(map(str, row)) for row in rows)
    return "\n".join(f"| {line} |" for line in lines)


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names) or "none"


def _page(source: str, blocks: Iterable[str]) -> str:
    return "\n\n".join([f"<!-- Generated from {source} by `make docs`. -->", *blocks]) + "\n"


def records_page() -> str:
    blocks = [
        "# Records",
        "A client writes job records and reads result records, several to a packet. Results\n"
        "come in any order. Numbers are little-endian, and bit i of a polynomial is the\n"
        "coefficient of t^i.",
        "## Constants",
        _table(
            "Name | Value | Meaning", ((f"`{n}`", c.value, c.doc) for n, c in ABI.constants.items())
        ),
    ]
    for name, struct in ABI.structs.items():
        rows = ((at, m.bytes, f"`{m.name}`", m.doc) for at, m in struct.layout())
        blocks += [f"## `{name}`", struct.doc, _table("Offset | Bytes | Member | Meaning", rows)]
    for name, enum in ABI.enums.items():
        values = ((c.value, f"`{key}`", c.doc) for key, c in enum.values.items())
        blocks += [f"## `{name}`", enum.doc, _table("Value | Name | Meaning", values)]
    named = ABI.named_fields.items()
    operands = ABI.field_operands | ABI.operands
    blocks += [
        "## Named fields",
        _table(
            "Bit | Name | Exponents",
            ((f.bit, f"`{name}`", ", ".join(map(str, f.terms))) for name, f in named),
        ),
        "## Programs",
        f"Every job's operands start with {_code(ABI.field_operands)}; the inputs follow.",
        _table(
            "Id | Name | Does | Inputs | Outputs",
            (
                (p.id, f"`{name}`", p.doc, _code(p.inputs), _code(p.outputs))
                for name, p in ABI.programs.items()
            ),
        ),
        "## Operands",
        "The curve is y^2 + xy = x^3 + ax^2 + b. M is the field's polynomial, m its degree,\n"
        "and n is m rounded up to whole digits.",
        _table("Name | Meaning", ((f"`{name}`", doc) for name, doc in operands.items())),
    ]
    return _page("abi.toml", blocks)


def isa_page() -> str:
    instructions = []
    for i in ISA.instructions.values():
        operands = f"({', '.join(field.name for field in i.operands)})" if i.operands else ""
        syntax = f"{i.name} (from `.program`)" if i.internal else f"`{i.mnemonic}{operands}`"
        instructions.append((syntax, i.opcode, i.doc, ", ".join(i.sets)))
    fields = ((f"`{n}`", f"{f.lsb + f.bits - 1}:{f.lsb}", f.doc) for n, f in ISA.fields.items())
    blocks = [
        "# Instruction set",
        "The destination comes last. [Microcode](microcode.md) has the source language, and\n"
        "[Architecture](architecture.md) has the timing and what a field operation expects.",
        _table("Instruction | Opcode | Does | Sets", instructions),
        f"Calls nest {ISA.call_depth} deep. Loops do not nest.",
    ]
    for title, table in ("Conditions", ISA.conditions), ("Field registers", ISA.field_registers):
        rows = ((f"`{name}`", c.value, c.doc) for name, c in table.items())
        blocks += [f"## {title}", _table("Name | Code | Meaning", rows)]
    blocks += [f"## The {ISA.word_bits}-bit word", _table("Field | Bits | Holds", fields)]
    return _page("isa.toml", blocks)
