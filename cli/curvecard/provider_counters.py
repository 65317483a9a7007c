"""Makes and reads the file in which provider/counters.c counts operations."""

import struct
from collections import Counter
from pathlib import Path
from typing import TypedDict

_SLOT = struct.Struct("=QQ112s")  # An id, a count and a label.
_SLOTS = 2048  # More than OpenSSL's curves times the operations times the outcomes.


class Tally(TypedDict):
    card_ops: int
    software_ops: int
    software_reasons: dict[str, int]


class Stats(Tally):
    curves: dict[str, dict[str, Tally]]


def create(path: Path) -> None:
    # Not sparse: on a full disk, a mapped hole kills the process that writes to it.
    path.write_bytes(bytes(_SLOTS * _SLOT.size))


def read(path: Path) -> Stats:
    total: Counter[str] = Counter()
    curves: dict[str, dict[str, Counter[str]]] = {}
    for _, count, label in _SLOT.iter_unpack(path.read_bytes()):
        # A slot has no label if its first user was killed while claiming it.
        match label.rstrip(b"\0").decode().split():
            case [curve, operation, outcome] if count:
                total[outcome] += count
                curves.setdefault(curve, {}).setdefault(operation, Counter())[outcome] += count
    breakdown = {
        curve: {operation: _tally(outcomes) for operation, outcomes in operations.items()}
        for curve, operations in sorted(curves.items())
    }
    return {**_tally(total), "curves": breakdown}


def _tally(outcomes: Counter[str]) -> Tally:
    reasons = {outcome: count for outcome, count in sorted(outcomes.items()) if outcome != "card"}
    return {
        "card_ops": outcomes["card"],
        "software_ops": sum(reasons.values()),
        "software_reasons": reasons,
    }
