"""Prints how many cycles each virtual card simulates in a second of CPU time, under full load."""

import random
import resource
import sys

from curvecard import paths
from curvecard.library import Card, Curve, Mul
from curvecard.virtual import virtual_card

CURVES = "sect233r1", "X25519"  # The first that a card serves.
JOBS = 100


def _seconds_of_ended_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cycles_per_second(config: str) -> float:
    scalars = random.Random(0)
    before = _seconds_of_ended_children()
    with virtual_card(config) as virtual, Card(virtual.path) as card:
        curve = next(each for each in map(Curve, CURVES) if each.is_served(card.identify()))
        card.run_all(Mul(curve, scalars.getrandbits(curve.scalar_bits)) for _ in range(JOBS))
        info = card.identify()
    if info["failed_jobs"]:
        sys.exit(f"{config}: {info['failed_jobs']} of {JOBS} jobs failed")
    return info["busy_cycles"] / (_seconds_of_ended_children() - before)


if __name__ == "__main__":
    for name in paths.config_names():
        print(f"{name}: {cycles_per_second(name):,.0f} cycles a second")
