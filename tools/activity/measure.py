"""Toggles for each operation, and how quiet the units are that have no work."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from curvecard.library import Card
from tools import known_answers
from tools.activity.cluster import Cluster

CONFIG = "dual"  # It has both kinds of unit.
_CONTEXTS = 4
_IDLE_CYCLES = 1000
_SATURATING = {"binary": ("sect163r2", "ecdh"), "prime": ("X25519", "keygen")}


@dataclass(frozen=True)
class Activity:
    cycles: int
    toggles: Counter[str]  # By unit.

    def rate(self, unit: str | None = None) -> float:
        return (self.toggles[unit] if unit else self.toggles.total()) / self.cycles


def operation(cluster: Cluster, card: Card, name: str, op: str, count: int = 1) -> Activity:
    """From the first beat of the jobs until their contexts are wiped. It checks their results."""
    answers = known_answers.known_answers(card, name, op, count)
    cycles, toggles = cluster.cycles, cluster.toggles()
    known_answers.check(answers, cluster.run(known_answers.tagged(answers)))
    return Activity(cluster.cycles - cycles, cluster.toggles() - toggles)


def idle_shares(cluster: Cluster, card: Card) -> dict[str, float]:
    """Toggles a cycle without work, as a share of those with it. Each unit has had work before."""
    saturate = partial(operation, cluster, card, count=_CONTEXTS)
    saturate(*_SATURATING["prime"])
    binary, prime = (saturate(*_SATURATING[unit]) for unit in ("binary", "prime"))
    before = cluster.toggles()
    cluster.wait(_IDLE_CYCLES)
    idle = Activity(_IDLE_CYCLES, cluster.toggles() - before)
    shares = {"An idle engine": idle.rate() / min(binary.rate(), prime.rate())}
    for kind, busy, other in ("binary", binary, prime), ("prime", prime, binary):
        unit = f"{kind} multiplier"
        shares[f"The {unit}, during the other's jobs"] = other.rate(unit) / busy.rate(unit)
    return shares
