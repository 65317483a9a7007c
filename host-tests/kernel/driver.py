"""The driver in a guest, as its tests see it."""

import random
import struct
from collections import Counter
from contextlib import contextmanager
from functools import cache

from curvecard import paths
from curvecard_abi import ABI
from engine.jobs import Target
from reference.named_curves import named_curve
from support import records
from support.configs import CONFIGS

SYSFS = "/sys/class/curvecard/curvecard0"
CASES = paths.BUILD / "kernel/cases"
CONFIG = CONFIGS["binary"]

_SCALAR_BITS = 8
_VECTORS = 67  # A prime, so that the jobs of different processes do not fall into step.


def multiplication(seed, **overrides):
    """A short job for the shipped microcode, and its outputs by the reference."""
    rng = random.Random(seed)
    target = Target(named_curve("sect163r2"), "named")
    k, point = rng.randrange(1, 1 << _SCALAR_BITS), target.point(rng)
    job = target.job(k, point, scalar_bits=_SCALAR_BITS, **overrides)
    return job, list(target.curve.multiply(k, point))


@cache
def _vectors():
    """An array of the `struct vector` of c/jobs.c."""
    header = records.RESULT_HEADER.pack(abi=ABI["abi_version"], output_count=2, output_beats=2)
    return b"".join(
        job + header + b"".join(value.to_bytes(2 * records.BEAT, "little") for value in outputs)
        for job, outputs in map(multiplication, range(_VECTORS))
    )


class Driver:
    def __init__(self, guest):
        self.guest = guest
        guest.write("/tmp/vectors", _vectors())

    def start(self, case, *arguments, **how):
        return self.guest.start([paths.built(CASES), case, *arguments], **how)

    def run(self, case, *arguments, **how):
        return self.start(case, *arguments, **how).wait().stdout

    def exchange(self, packets):
        """Takes pairs of a packet and its number of results, and gives each one's results."""
        script = b"".join(struct.pack("<II", len(data), count) + data for data, count in packets)
        lines = self.run("exchange", input=script).splitlines()
        return [records.parse_results(bytes.fromhex(line)) for line in lines]

    def ask(self, *jobs):
        """The results of one packet, by rising tag."""
        (results,) = self.exchange([(b"".join(jobs), len(jobs))])
        return sorted(results, key=lambda result: result.tag)

    def __getitem__(self, attribute):
        return self.guest.read(f"{SYSFS}/{attribute}").removesuffix("\n")

    def __setitem__(self, attribute, text):
        self.guest.write(f"{SYSFS}/{attribute}", text)

    def counters(self):
        lines = self.guest.run(f"cd {SYSFS}/counters && /busybox/grep . *").stdout.split()
        return {name: int(count) for name, count in (line.split(":") for line in lines)}

    @contextmanager
    def counting(self):
        """Gives what the block has added to each counter, once it has ended."""
        before, added = self.counters(), Counter()
        yield added
        added.update(self.counters())
        added.subtract(before)
