"""Builds raw job records and parses results, from abi.toml alone."""

from dataclasses import dataclass

from curvecard_abi import ABI

BEAT = ABI["beat_bytes"]
JOB_HEADER = ABI.structs["job_header"]
RESULT_HEADER = ABI.structs["result_header"]
_STATUS_NAMES = {entry.value: name for name, entry in ABI.enums["status"].values.items()}


@dataclass(frozen=True)
class Result:
    tag: int
    status: str | int  # Its name in abi.toml, or the number if it has none.
    cycles: int
    outputs: list[int]
    raw: bytes

    @property
    def card_info(self):
        return ABI.structs["card_info"].unpack(self.raw[RESULT_HEADER.size :])


def field_word(degree, path="named"):
    return ABI.enums["path"][path] << ABI["field_degree_bits"] | degree


def beats_for(bits):
    return -(-bits // (8 * BEAT))


def job(program, field=0, operands=(), *, beats=2, **header):
    """`operands` start with the field constants. `header` sets or overrides members, like `tag`."""
    members = {
        "abi": ABI["abi_version"],
        "program": program,
        "field": field,
        "operand_count": len(operands),
        "operand_beats": beats if operands else 0,
    }
    body = b"".join(operand.to_bytes(beats * BEAT, "little") for operand in operands)
    return JOB_HEADER.pack(**members | header) + body


def program_job(name, field, values, **options):
    """A job for a program of abi.toml. It picks its operands from `values` by name."""
    program = ABI.programs[name]
    operands = [values[operand] for operand in [*ABI.field_operands, *program.inputs]]
    return job(program.id, field, operands, **options)


def identify(**header):
    return job(ABI["program_identify"], **header)


def parse_results(packet):
    """The results in `packet`, which must hold whole ones only."""
    results = []
    start = 0
    while start < len(packet):
        header = RESULT_HEADER.unpack(packet[start : start + RESULT_HEADER.size])
        assert header["abi"] == ABI["abi_version"]
        size = header["output_beats"] * BEAT
        offsets = [start + RESULT_HEADER.size + i * size for i in range(header["output_count"] + 1)]
        end = offsets.pop()
        assert end <= len(packet), "the result is shorter than its header says"
        outputs = [int.from_bytes(packet[at : at + size], "little") for at in offsets]
        status = _STATUS_NAMES.get(header["status"], header["status"])
        results.append(Result(header["tag"], status, header["cycles"], outputs, packet[start:end]))
        start = end
    return results
