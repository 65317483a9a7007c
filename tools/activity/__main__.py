"""Counts the toggles of each operation in one engine's gates, and prints and saves them."""

import random

from curvecard.library import Card
from curvecard.virtual import virtual_card
from tools.activity.cluster import Cluster
from tools.activity.measure import CONFIG, idle_shares, operation
from tools.figures import activity, saved


def main() -> None:
    random.seed(1)
    cluster, operations = Cluster(CONFIG), {}
    with virtual_card(CONFIG) as virtual, Card(virtual.path) as card:
        idle = idle_shares(cluster, card)
        for name, op in activity.OPERATIONS:
            toggles = operation(cluster, card, name, op).toggles
            operations[f"{name} {op}"] = dict(sorted(toggles.items()))
            print(f"{name} {op}: {toggles.total():,} toggles", flush=True)
    saved.save("activity", {"operations": operations, "idle": idle})
    for block in activity.toggles_by_unit, activity.toggles_by_strength, activity.idle_toggles:
        print(f"\n{block()}", end="")


if __name__ == "__main__":
    main()
