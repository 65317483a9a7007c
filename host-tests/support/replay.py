"""Runs records through the RTL with curvecard-replay, and tells when each beat moved."""

import subprocess
from dataclasses import dataclass

from curvecard import paths
from support import records

TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class Beat:
    cycle: int
    data: bytes
    last: bool


@dataclass(frozen=True)
class Trace:
    job_beats: list[Beat]
    result_beats: list[Beat]
    idle_cycle: int

    @property
    def timing(self):
        """All that the ports show, but for the data."""
        streams = self.job_beats, self.result_beats
        return *([(beat.cycle, beat.last) for beat in beats] for beats in streams), self.idle_cycle

    @property
    def results(self):
        """In the order in which they left. Each must be as long as its header says."""
        results, record = [], b""
        for beat in self.result_beats:
            record += beat.data
            if beat.last:
                (result,) = records.parse_results(record)
                results.append(result)
                record = b""
        return results


def replay(events, config="binary", microcode=None, seed=None):
    """Offers each event, a record or `(cycle, record)`, in turn, and runs until idle.

    A seed adds gaps between job beats and back-pressure on results, and changes the power-up state.
    """
    timed = (event if isinstance(event, tuple) else (0, event) for event in events)
    command = [
        paths.CARDS / config / "curvecard-replay",
        microcode or paths.image(config),
        "/dev/stdin",
        *([] if seed is None else [str(seed)]),
    ]
    run = subprocess.run(
        command,
        input="".join(f"{cycle} {record.hex()}\n" for cycle, record in timed),
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )
    assert run.returncode == 0, run.stderr + run.stdout[-1000:]
    *moves, (idle_cycle, _) = (line.split() for line in run.stdout.splitlines())
    beats = {"job": [], "result": []}
    for cycle, stream, data, *last in moves:
        beats[stream].append(Beat(int(cycle), bytes.fromhex(data), bool(last)))
    return Trace(beats["job"], beats["result"], int(idle_cycle))
