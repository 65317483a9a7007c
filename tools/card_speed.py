"""Prints how many cycles each virtual card simulates in a second of CPU time, under full load."""

import random
import resource
import sys

from curvecard import paths
from curvecard.library import Card, Curve, Mul
from curvecard.virtual import virtual_card

CURVE = "sect233r1"
JOBS = 100


def _seconds_of_ended_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cycles_per_second(config: str) -> float:
    curve, scalars = Curve(CURVE), random.Random(0)
    jobs = [Mul(curve, scalars.getrandbits(curve.scalar_bits)) for _ in range(JOBS)]
    before = _seconds_of_ended_children()
    with virtual_card(config) as virtual, Card(virtual.path) as card:
        card.run_all(jobs)
        info = card.identify()
    if info["failed_jobs"]:
        sys.exit(f"{config}: {info['failed_jobs']} of {JOBS} jobs failed")
    return info["busy_cycles"] / (_seconds_of_ended_children() - before)


if __name__ == "__main__":
    for name in paths.config_names():
        print(f"{name}: {cycles_per_second(name):,.0f} cycles a second")
