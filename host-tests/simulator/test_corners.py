"""The corners of docs/architecture.md, in the simulator and on the RTL."""

from dataclasses import replace

import pytest

from curvecard_asm import encode
from curvecard_asm.isa import ISA
from curvecard_asm.simulator import Job
from simulator.batches import Batch
from simulator.illegal import OPCODE, UNKNOWN_OPCODES, out_of_range
from support import records
from support.configs import CONFIGS
from support.fields import NAMED

CONFIG = CONFIGS["binary"]
JOB = Job(0, NAMED[0].word, NAMED[0].constants)
END, NOP = encode("END"), encode("NOP")
FAIL = encode("FAIL", cond=ISA.conditions["NE"].value, status=3)
LAST = CONFIG.code_words - 1


def repeated(times, word):
    return [encode("LDI", value=times), encode("LOOP", target=3), word, END]


# The code from address 1, changes to the job, and the status.
CASES = {
    "the watchdog's last instruction": (repeated(CONFIG.watchdog_instructions - 4, NOP), {}, "ok"),
    "one more": (repeated(CONFIG.watchdog_instructions - 3, NOP), {}, "watchdog"),
    "the last division": (repeated(255, encode("DIV", rd=1)), {}, "ok"),
    "a division more": (repeated(256, encode("DIV", rd=1)), {}, "watchdog"),
    "off the end of the image": ([NOP], {}, "illegal_instruction"),
    "off the end of code memory": ([NOP] * LAST, {}, "illegal_instruction"),
    "a skip past the end": ([encode("LOOP", target=LAST)], {}, "illegal_instruction"),
    "the first error counts": ([FAIL, encode("RET")], {}, "not_on_curve"),
    "no outputs from the end": ([encode("END", address=CONFIG.data_words)], {}, "ok"),
    "no such program": ([END], {"program": 1}, "unknown_program"),
    "an input too many": ([END], {"inputs": [1]}, "operand_count"),
    "more than memory holds": ([END], {"inputs": [1] * (CONFIG.data_words + 1)}, "oversized"),
    "wide operands": ([END], {"operand_beats": 3}, "too_wide"),
    "a wide field": ([END], {"field_word": records.field_word(256, "dense")}, "too_wide"),
    "degree zero": ([END], {"field_word": records.field_word(0, "dense")}, "bad_field"),
    "no such named field": ([END], {"field_word": records.field_word(131)}, "bad_field"),
}


@pytest.mark.parametrize(("code", "changes", "status"), CASES.values(), ids=CASES)
def test_status(code, changes, status, tmp_path):
    batch = Batch(CONFIG, [encode("ENTRY", target=1), *code]).add(replace(JOB, **changes))
    assert batch.expected[0].status_name == status
    assert not batch.differences(tmp_path)


@pytest.mark.parametrize("config", CONFIGS.values(), ids=CONFIGS)
def test_every_kind_of_illegal_word(config, tmp_path):
    illegal = [encode(name, **{field.name: least}) for name, field, least in out_of_range(config)]
    illegal += (opcode << OPCODE.lsb for opcode in UNKNOWN_OPCODES)
    size = len(illegal)
    table = [encode("ENTRY", target=size + 2 * number) for number in range(size)]
    batch = Batch(config, [*table, *(word for first in illegal for word in (first, END))])
    batch.add(*(replace(JOB, program=number) for number in range(size)))
    assert {outcome.status_name for outcome in batch.expected} == {"illegal_instruction"}
    assert not batch.differences(tmp_path)
