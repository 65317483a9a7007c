"""The ABI, the ISA and a config as SystemVerilog packages."""

from collections.abc import Iterable, Mapping

from curvecard_abi import ABI, Config, Definitions
from curvecard_asm.isa import ISA

_KEYWORD_MEMBERS = {"config": "config_name", "program": "program_id"}


def _package(name: str, source: str, lines: Iterable[str]) -> str:
    body = "".join(f"  {line}\n" for line in "\n".join(lines).splitlines())
    return (
        f"// Generated from {source}. Do not edit.\n"
        "// The host uses some of these constants, and the RTL others.\n"
        "/* verilator lint_off UNUSEDPARAM */\n"
        f"package {name};\n{body}endpackage\n"
        "/* verilator lint_on UNUSEDPARAM */\n"
    )


def _constants(name: str, bits: int, values: Mapping[str, int]) -> Iterable[str]:
    """Not an enum: these arrive from outside, where every bit pattern can occur."""
    yield f"typedef logic [{bits - 1}:0] {name}_t;"
    for key, value in values.items():
        yield f"localparam {name}_t {name.upper()}_{key.upper()} = {bits}'d{value};"
    yield f"localparam int {name.upper()}_COUNT = {len(values)};"


def _named_primes() -> Iterable[str]:
    primes = ABI.named_primes.values()
    bits = max(max(prime.plus) for prime in primes) + 1

    def terms(exponents: list[int]) -> str:
        return f"{bits}'h{sum(1 << exponent for exponent in exponents):x}"

    yield f"localparam int NAMED_PRIME_COUNT = {len(primes)};"
    yield f"typedef logic [{bits - 1}:0] prime_terms_t;"
    yield "typedef logic [NAMED_PRIME_COUNT-1:0] named_primes_t;"
    for kind, name, values in (
        ("int", "BIT", (str(prime.bit) for prime in primes)),
        ("int", "DEGREE", (str(prime.degree) for prime in primes)),
        ("prime_terms_t", "PLUS", (terms(prime.plus) for prime in primes)),
        ("prime_terms_t", "MINUS", (terms(prime.minus) for prime in primes)),
    ):
        yield f"localparam {kind} NAMED_PRIME_{name}[NAMED_PRIME_COUNT] = '{{{', '.join(values)}}};"
    montgomery = sum(prime.montgomery << i for i, prime in enumerate(primes))
    yield f"localparam named_primes_t NAMED_PRIME_MONTGOMERY = {len(primes)}'d{montgomery};"


def _definitions(spec: Definitions, struct_prefix: str = "") -> list[str]:
    lines = [f"localparam int {name.upper()} = {c.value};" for name, c in spec.constants.items()]
    for name, enum in spec.enums.items():
        lines += _constants(name, enum.bits, {key: enum[key] for key in enum.values})
    for name, struct in spec.structs.items():
        # A packed struct starts at its most significant member.
        members = "".join(
            f"  logic [{8 * m.bytes - 1}:0] {_KEYWORD_MEMBERS.get(m.name, m.name)};\n"
            for m in reversed(struct.members)
        )
        lines.append(f"typedef struct packed {{\n{members}}} {struct_prefix}{name}_t;")
    return lines


def abi_package() -> str:
    return _package("cc_abi_pkg", "abi.toml", [*_definitions(ABI), *_named_primes()])


def link_package(link: Definitions) -> str:
    return _package("cc_link_pkg", "link.toml", _definitions(link, "link_"))


def isa_package() -> str:
    lines = [
        f"localparam int INSTRUCTION_BITS = {ISA.word_bits};",
        f"localparam int CALL_DEPTH = {ISA.call_depth};",
        f"localparam int ROW_WORDS = {ISA.row_words};",
    ]
    for name, field in ISA.fields.items():
        lines.append(f"localparam int {name.upper()}_LSB = {field.lsb};")
        lines.append(f"localparam int {name.upper()}_BITS = {field.bits};")
    opcodes = {name: instruction.opcode for name, instruction in ISA.instructions.items()}
    lines += _constants("op", ISA.fields["opcode"].bits, opcodes)
    for name, table in ("cond", ISA.conditions), ("fd", ISA.field_registers):
        lines += _constants(name, ISA.fields[name].bits, {k: v.value for k, v in table.items()})

    # One bit per opcode, so that the decoder learns each instruction's operands from the ISA.
    def opcode_set(name: str, members: Iterable[int]) -> None:
        size = 1 << ISA.fields["opcode"].bits
        mask = sum(1 << opcode for opcode in members)
        lines.append(f"localparam logic [{size - 1}:0] {name} = {size}'h{mask:x};")

    instructions = ISA.instructions.values()
    opcode_set("OPS_DEFINED", opcodes.values())
    opcode_set("OPS_NEEDING_PRIME", (i.opcode for i in instructions if i.unit == "prime"))
    for name, field in ISA.fields.items():
        users = (i.opcode for i in instructions if field in i.operands + i.implicit)
        opcode_set(f"OPS_WITH_{name.upper()}", users)
    opcode_set("OPS_SETTING_EQ", (i.opcode for i in instructions if "EQ" in i.sets))
    return _package("cc_isa_pkg", "isa.toml", lines)


def config_package(config: Config) -> str:
    numbers = {key: value for key, value in vars(config).items() if isinstance(value, int)}
    named = [ABI.named_fields[name] for name in config.named_fields]
    numbers |= {
        "unit_mask": config.unit_mask,
        "named_field_mask": config.named_field_mask,
        "named_count": len(named),
    }
    lines = [f"localparam int {key.upper()} = {value};" for key, value in numbers.items()]
    name = int.from_bytes(config.name.encode(), "little")
    degrees = ", ".join(str(field.degree) for field in named)
    polynomials = ", ".join(f"{config.width}'h{field.polynomial:x}" for field in named)
    lines += [
        f"localparam logic [127:0] CONFIG_NAME = 128'h{name:x};",
        f"localparam int NAMED_DEGREE[NAMED_COUNT] = '{{{degrees}}};",
        f"localparam logic [WIDTH-1:0] NAMED_POLYNOMIAL[NAMED_COUNT] = '{{{polynomials}}};",
    ]
    return _package("cc_config_pkg", f"{config.name}.toml", lines)
