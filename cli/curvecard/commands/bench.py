"""`curvecard bench`: cycles for each operation, beside OpenSSL's speed."""

import json
from collections.abc import Iterator
from dataclasses import asdict, fields
from pathlib import Path

import click

from curvecard.benchmark import OPERATIONS, Measurement, measure
from curvecard.cards import config_option, generic_option, microcode_option, open_card
from curvecard.curve_file import find_curve
from curvecard.fitting import card_for
from curvecard.library import config_name
from curvecard.table import echo_table

# A curve for each named field.
DEFAULT_CURVES = (
    *("X25519", "P-256", "X448", "P-384", "P-521"),
    *("sect163r2", "sect193r1", "sect233r1", "sect283r1", "sect409r1", "sect571r1"),
)


@click.command()
@config_option
@microcode_option
@click.option(
    "--curve",
    "curve_names",
    multiple=True,
    metavar="NAME|FILE",
    help="A curve; may be repeated. By default, one for each named field that the card serves.",
)
@click.option("--op", type=click.Choice(list(OPERATIONS)), default="ecdh", help="The operation.")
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
    measure_all = _measure_given if curve_names else _measure_defaults
    names = curve_names or DEFAULT_CURVES
    rows = [asdict(row) for row in measure_all(names, op, config, generic, microcode)]

    if as_json:
        click.echo(json.dumps(rows, indent=2))
        return
    keys = [f.name for f in fields(Measurement) if any(row[f.name] is not None for row in rows)]
    cells = [["-" if row[key] is None else str(row[key]) for key in keys] for row in rows]
    echo_table([keys, *cells])


def _measure_given(
    names: tuple[str, ...], op: str, config: str | None, generic: bool, microcode: Path | None
) -> Iterator[Measurement]:
    for label, curve in [find_curve(name) for name in names]:
        with card_for(label, curve, OPERATIONS[op], config, generic, microcode) as card:
            yield measure(card, label, curve, generic, op)


def _measure_defaults(
    names: tuple[str, ...], op: str, config: str | None, generic: bool, microcode: Path | None
) -> Iterator[Measurement]:
    with open_card(config, generic, microcode) as card:
        info = card.identify()
        served = [
            each for each in map(find_curve, names) if each[1].is_served(info, OPERATIONS[op])
        ]
        if not served:
            raise click.ClickException(f"config {config_name(info)} cannot {op} on any curve")
        for label, curve in served:
            yield measure(card, label, curve, generic, op)
