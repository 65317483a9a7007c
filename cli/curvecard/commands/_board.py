"""What the commands for a board on a serial port share."""

from pathlib import Path

import click

port_argument = click.argument("port", type=click.Path(path_type=Path, readable=False))

timeout_option = click.option(
    "--timeout",
    type=click.IntRange(1, 3600),
    default=5,
    show_default=True,
    metavar="SECONDS",
    help="How long the board may be silent. The waits for each reply scale with it.",
)
