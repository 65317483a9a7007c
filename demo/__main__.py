import json
import os
import signal
import sys
import tempfile
from pathlib import Path

import click

from curvecard.library import Card, CardInfo
from curvecard.provider_counters import Stats
from curvecard.table import echo_table
from curvecard.virtual import virtual_card
from demo import client, nginx

CURVE = "sect233r1"
HANDSHAKES = 10
WORKERS = 2


@click.command()
def main() -> None:
    """Make TLS handshakes with an nginx whose curve operations run on a virtual card."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)  # So that nginx is stopped.

    with virtual_card() as virtual, tempfile.TemporaryDirectory(prefix="curvecard-demo-") as name:
        click.echo(f"A virtual card simulates the RTL at {virtual.path}.")
        stats = make_handshakes(Path(name), virtual.path)
        with Card(virtual.path) as card:
            counters = card.identify()
    report(stats, counters)

    # In each handshake nginx generates a key and derives a secret.
    good_jobs = counters["jobs"] - counters["failed_jobs"]
    if good_jobs < 2 * HANDSHAKES or stats["software_ops"]:
        raise click.ClickException("the card did not do all of nginx's curve operations")
    click.echo(f"\nThe card did all of nginx's curve operations in {HANDSHAKES} handshakes.")


def make_handshakes(directory: Path, device: Path) -> Stats:
    stats_path = directory / "stats.json"
    launcher = [sys.executable, "-m", "curvecard", "run", "--stats", str(stats_path), "--"]
    environment = os.environ | {"CURVECARD_DEVICE": str(device)}
    with nginx.serve(directory, launcher, environment, CURVE, WORKERS) as server:
        click.echo(f"nginx listens on {nginx.HOST}:{server.port}, under `curvecard run`.\n")
        for number in range(1, HANDSHAKES + 1):
            made = client.handshake(server.port, CURVE)
            if made.group != CURVE:
                raise click.ClickException(f"the handshake used {made.group}, not {CURVE}")
            click.echo(f"handshake {number:2}: {CURVE}, {made.cipher}, worker {made.worker}")
    stats: Stats = json.loads(stats_path.read_text())
    return stats


def report(stats: Stats, counters: CardInfo) -> None:
    click.echo("\nThe provider's counters:")
    rows = [
        (f"{curve} {operation}", str(tally["card_ops"]), str(tally["software_ops"]))
        for curve, operations in stats["curves"].items()
        for operation, tally in operations.items()
    ]
    total = "total", str(stats["card_ops"]), str(stats["software_ops"])
    echo_table([("operation", "card_ops", "software_ops"), *rows, total])

    click.echo("\nThe card's counters:")
    shown = "jobs", "failed_jobs", "busy_cycles", "multiplier_cycles"
    per_handshake = "cycles a handshake", str(counters["busy_cycles"] // HANDSHAKES)
    echo_table([*((name, str(counters[name])) for name in shown), per_handshake])


if __name__ == "__main__":
    main()
