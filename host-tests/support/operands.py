"""A curve's operands by name, for programs other than the standard ones."""

from functools import cache

from curvecard_abi import ABI
from curvecard_asm.simulator import Job
from support import records
from support.fields import Field


@cache
def curve_operands(target):
    """Those of `target.job`, an `engine.jobs.Target`, with the degree. No order reads as zero."""
    body, size = target.job(0, (0, 0))[records.JOB_HEADER.size :], 2 * records.BEAT
    values = (int.from_bytes(body[at : at + size], "little") for at in range(0, len(body), size))
    names = [*ABI.field_operands, *ABI.programs["binary_mul_order"].inputs]
    return {"order": 0, "degree": target.curve.degree} | dict(zip(names, values, strict=False))


def named_job(assembly, name, target, **inputs):
    """A job for the program of that name. What `inputs` lacks comes from the curve."""
    [program] = (program for program in assembly.programs.values() if program.name == name)
    field, values = Field(target.curve.polynomial, target.path), curve_operands(target) | inputs
    return Job(program.number, field.word, field.constants, [values[i] for i in program.inputs])


def record_of(job, tag):
    operands = [*job.constants, *job.inputs]
    return records.job(job.program, job.field_word, operands, beats=job.operand_beats or 2, tag=tag)
