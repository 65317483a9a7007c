"""`make demo-pcie`: the nginx demo in a QEMU guest, through the kernel module and the PCIe card."""

from pathlib import PurePath

import click

from curvecard.commands import Command
from curvecard.table import echo_table
from tools.demo.__main__ import handshakes_option
from tools.guest.guest import NODE, SERIES, Guest, boot
from tools.servers.server import START_SECONDS

COUNTERS = f"/sys/class/curvecard/{PurePath(NODE).name}/counters"

_CERTIFICATES_SECONDS = 300
_HANDSHAKE_SECONDS = 30


@click.command(cls=Command)
@click.option("--linux", type=click.Choice(SERIES), default=SERIES[0], show_default=True)
@handshakes_option
def main(linux: str, handshakes: int) -> None:
    """Boot a guest with the simulated PCIe card, and make nginx handshakes on that."""
    click.echo(f"Booting Linux {linux} in QEMU, with the card's RTL behind a 10-bit link.")
    with boot(linux) as guest:
        guest.load()
        show(guest, handshakes)
        if complaints := guest.take_complaints():
            raise click.ClickException("\n".join(["the guest's kernel complains:", *complaints]))


def show(guest: Guest, handshakes: int) -> None:
    """The module must just have been loaded."""
    click.echo("\nThe driver's probe:")
    click.echo("\n".join(line for line in guest.log() if guest.address in line))
    click.echo("\nlspci:")
    click.echo(guest.run(["lspci", "-nn", "-vv", "-s", guest.address]).stdout)

    guest.apply_udev_rule()
    click.echo(f"Starting nginx in the guest, on {NODE}.")
    demo = [guest.python, "-m", "tools.demo", "--device", NODE, "--handshakes", str(handshakes)]
    seconds = _CERTIFICATES_SECONDS + START_SECONDS + handshakes * _HANDSHAKE_SECONDS
    click.echo(guest.run(demo, seconds).stdout)

    click.echo("The driver's counters:")
    shown = "jobs", "doorbells", "interrupts", "resets"
    echo_table([(name, guest.read(f"{COUNTERS}/{name}").strip()) for name in shown])


if __name__ == "__main__":
    main()
