"""A curve's operands by name, for programs other than the standard ones."""

from curvecard_asm.simulator import Job
from support import records


def named_job(assembly, name, target, **inputs):
    """A job for the program of that name. What `inputs` lacks comes from the curve."""
    [program] = (program for program in assembly.programs.values() if program.name == name)
    field, values = target.field, target.operands | {"degree": target.curve.degree} | inputs
    return Job(program.number, field.word, field.constants, [values[i] for i in program.inputs])


def record_of(job, tag, beats=2):
    """`beats` is for a job that leaves its operands' size open."""
    operands = [*job.constants, *job.inputs]
    return records.job(
        job.program, job.field_word, operands, beats=job.operand_beats or beats, tag=tag
    )
