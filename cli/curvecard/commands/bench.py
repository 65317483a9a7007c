"""`curvecard bench`: cycles for each operation, beside OpenSSL's speed."""

import json
from dataclasses import asdict, fields
from pathlib import Path

import click

from curvecard.benchmark import Measurement, measure
from curvecard.cards import config_option, generic_option, microcode_option, open_card
from curvecard.curve_file import find_curve
from curvecard.table import echo_table

DEFAULT_CURVES = ("sect163r2", "sect193r1", "sect233r1")


@click.command()
@config_option
@microcode_option
@click.option(
    "--curve",
    "curve_names",
    multiple=True,
    default=DEFAULT_CURVES,
    show_default=True,
    metavar="NAME|FILE",
    help="A curve; may be repeated.",
)
@click.option(
    "--op", type=click.Choice(["ecdh", "sign", "verify"]), default="ecdh", help="The operation."
)
@generic_option
@click.option(
    "--json", "as_json", is_flag=True, help="Print a JSON list, an object for each curve."
)
def command(
    config: str | None,
    microcode: Path | None,
    curve_names: tuple[str, ...],
    op: str,
    generic: bool,
    as_json: bool,
) -> None:
    """Saturate the card with jobs, check them, and report its speed."""
    if op != "ecdh":
        raise click.ClickException(f"'{op}' is not served: the card has no ECDSA program")
    curves = [find_curve(name) for name in curve_names]
    with open_card(config, generic, microcode) as card:
        rows = [asdict(measure(card, label, curve, generic)) for label, curve in curves]

    if as_json:
        click.echo(json.dumps(rows, indent=2))
        return
    keys = [f.name for f in fields(Measurement) if any(row[f.name] is not None for row in rows)]
    cells = [["-" if row[key] is None else str(row[key]) for key in keys] for row in rows]
    echo_table([keys, *cells])
