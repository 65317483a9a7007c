"""Job records for a simulation that the library cannot drive, with the host's own answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from curvecard.benchmark_steps import find_algorithm, new_step
from curvecard.errors import CurvecardError
from curvecard.library import Card, Power, Raw
from curvecard.serial import records
from curvecard.serial.frames import BEAT
from curvecard.workloads import Case
from curvecard_abi import ABI


@dataclass(frozen=True)
class KnownAnswer:
    label: str
    record: bytes
    case: Case

    def is_met_by(self, result: bytes) -> bool:
        header = records.RESULT.unpack(result)
        body, size = result[records.RESULT.size :], BEAT * header["output_beats"]
        outputs = [
            int.from_bytes(body[at : at + size], "little") for at in range(0, len(body), size)
        ]
        job = self.case.job
        if isinstance(job, Power | Raw):  # Its limbs.
            outputs = [int.from_bytes(body, "little")]
        elif outputs and job.curve.is_edwards:  # RFC 8032's encoding.
            outputs = [outputs[1] | outputs[0] % 2 << 255]
        # The library pads a lone output with a zero, and drops those that it only checks.
        count = min(len(outputs), len(self.case.outputs))
        return (
            header["status"] == ABI.enums["status"][self.case.status]
            and (count > 0 or not self.case.outputs)
            and tuple(outputs[:count]) == self.case.outputs[:count]
        )


def known_answers(card: Card, name: str, op: str, count: int = 1) -> list[KnownAnswer]:
    """`count` random operations, planned as for `card`. RSA's take two jobs each."""
    label, algorithm = find_algorithm(name)
    step = new_step(algorithm, op)
    cases = islice(step.cases, count * step.jobs_per_op)
    return [KnownAnswer(f"{label} {op}", card.record(case.job), case) for case in cases]


def tagged(answers: Iterable[KnownAnswer]) -> list[bytes]:
    """Each record's tag is its place."""
    return [records.with_tag(answer.record, tag) for tag, answer in enumerate(answers)]


def check(answers: list[KnownAnswer], results: list[bytes]) -> None:
    if sorted(map(records.tag, results)) != [*range(len(answers))]:
        raise CurvecardError("the results' tags are not those of the jobs")
    for result in results:
        if not (answer := answers[records.tag(result)]).is_met_by(result):
            raise CurvecardError(f"{answer.label}: the result is wrong")
