"""`make server-cost`: each server's CPU time for a handshake, with and without the card."""

import os
import signal
import tempfile
from pathlib import Path

import click

from curvecard.cards import config_option, find_device
from curvecard.table import echo_table
from tools.servers import certificates
from tools.servers.kinds import KINDS, Kind
from tools.servers.load import Load
from tools.servers.offloaded import final_stats, serve_offloaded
from tools.servers.server import Server, serve

# The curve of the certificate that goes with each group.
CERTIFICATES = {"X25519": "P-256", "prime256v1": "P-256", "secp384r1": "P-384"}
WARM_UP = 4


@click.command()
@config_option
@click.option("--server", "names", type=click.Choice(list(KINDS)), multiple=True, default=KINDS)
@click.option("--group", type=click.Choice(list(CERTIFICATES)), default="X25519", show_default=True)
@click.option("--handshakes", type=click.IntRange(1, 100_000), default=48, show_default=True)
@click.option("--clients", type=click.IntRange(1, 128), default=1, show_default=True)
def main(
    config: str | None, names: tuple[str, ...], group: str, handshakes: int, clients: int
) -> None:
    """Measure the CPU time of all of a server's processes over full TLS 1.3 handshakes.

    It includes the kernel's share and a short request. A virtual card's own time is left out.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the server is stopped.
    rows: list[tuple[str, ...]] = [("server", "without the card", "with the card", "ratio")]
    with find_device(config) as device, tempfile.TemporaryDirectory(prefix="curvecard-") as name:
        directory = Path(name)
        certificates.make_all(directory)
        certificates.make_chain(directory, "ecdsa", CERTIFICATES[group])
        for kind in map(KINDS.__getitem__, names):
            without, with_card = compare(kind, directory, device, group, handshakes, clients)
            times = (f"{seconds * 1e6:.0f} µs" for seconds in (without, with_card))
            rows.append((kind.name, *times, f"{with_card / without:.2f}"))
    click.echo(f"CPU time for a handshake with {group} and a {CERTIFICATES[group]} certificate:")
    echo_table(rows)


def compare(
    kind: Kind, directory: Path, device: Path, group: str, handshakes: int, clients: int
) -> tuple[float, float]:
    def measure(server: Server) -> float:
        load = Load(server)
        load.handshakes(WARM_UP * clients, clients)
        before = server.cpu_seconds()
        load.handshakes(handshakes, clients)
        return (server.cpu_seconds() - before) / handshakes

    directives = {kind.groups: group, kind.workers: 1}
    with serve(kind, directory, os.environ, directives) as server:
        without = measure(server)
    with serve_offloaded(kind, directory, device, directives) as server:
        with_card = measure(server)
    stats = final_stats(server)
    if stats["software_ops"] or stats["card_ops"] < 3 * handshakes:
        reasons = ", ".join(stats["software_reasons"]) or "the provider was not loaded"
        raise click.ClickException(f"{kind.name} did not use the card throughout: {reasons}")
    return without, with_card


if __name__ == "__main__":
    main()
