import json
import os
import signal
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import click

from curvecard.library import Card
from curvecard.provider_counters import Stats
from curvecard.table import echo_table
from curvecard.virtual import virtual_card
from demo import client, nginx

CURVE = "sect233r1"
HANDSHAKES = 10
WORKERS = 2
COUNTERS = "jobs", "failed_jobs", "busy_cycles", "multiplier_cycles"

handshakes_option = click.option(
    "--handshakes", type=click.IntRange(1, 10_000), default=HANDSHAKES, show_default=True
)


@click.command()
@click.option(
    "--device", type=click.Path(path_type=Path), help="Use this card, and not a virtual one."
)
@handshakes_option
def main(device: Path | None, handshakes: int) -> None:
    """Make TLS handshakes with an nginx whose curve operations run on a card."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)  # So that nginx is stopped.

    with ExitStack() as stack:
        if device is None:
            device = stack.enter_context(virtual_card()).path
            click.echo(f"A virtual card simulates the RTL at {device}.")
        directory = stack.enter_context(tempfile.TemporaryDirectory(prefix="curvecard-demo-"))
        card = stack.enter_context(Card(device))
        before = card.identify()
        stats = make_handshakes(Path(directory), device, handshakes)
        after = card.identify()
    counters = {name: after[name] - before[name] for name in COUNTERS}
    report(stats, counters, handshakes)

    # In each handshake nginx generates a key and derives a secret.
    good_jobs = counters["jobs"] - counters["failed_jobs"]
    if good_jobs < 2 * handshakes or stats["software_ops"]:
        raise click.ClickException("the card did not do all of nginx's curve operations")
    click.echo(f"\nThe card did all of nginx's curve operations in {handshakes} handshakes.")


def make_handshakes(directory: Path, device: Path, count: int) -> Stats:
    stats_path = directory / "stats.json"
    launcher = [sys.executable, "-m", "curvecard", "run", "--stats", str(stats_path), "--"]
    environment = os.environ | {"CURVECARD_DEVICE": str(device)}
    with nginx.serve(directory, launcher, environment, CURVE, WORKERS) as server:
        click.echo(f"nginx listens on {nginx.HOST}:{server.port}, under `curvecard run`.\n")
        for number in range(1, count + 1):
            made = client.handshake(server.port, CURVE)
            if made.group != CURVE:
                raise click.ClickException(f"the handshake used {made.group}, not {CURVE}")
            click.echo(f"handshake {number:2}: {CURVE}, {made.cipher}, worker {made.worker}")
    stats: Stats = json.loads(stats_path.read_text())
    return stats


def report(stats: Stats, counters: dict[str, int], handshakes: int) -> None:
    click.echo("\nThe provider's counters:")
    rows = [
        (f"{curve} {operation}", str(tally["card_ops"]), str(tally["software_ops"]))
        for curve, operations in stats["curves"].items()
        for operation, tally in operations.items()
    ]
    total = "total", str(stats["card_ops"]), str(stats["software_ops"])
    echo_table([("operation", "card_ops", "software_ops"), *rows, total])

    click.echo("\nThe card's counters:")
    per_handshake = "cycles a handshake", str(counters["busy_cycles"] // handshakes)
    echo_table([*((name, str(count)) for name, count in counters.items()), per_handshake])


if __name__ == "__main__":
    main()
