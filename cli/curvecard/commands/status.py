"""`curvecard status`: what the cards say of themselves."""

import json
from collections.abc import Iterable

import click

from curvecard.cards import open_card, present_cards
from curvecard.library import Card, CurvecardError, config_name, info_bytes
from curvecard.table import echo_table
from curvecard_abi import ABI

Report = dict[str, object]


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, an object for each card.")
def command(as_json: bool) -> None:
    """Show the cards and their counters."""
    reports = []
    failed = False
    for path in present_cards():
        try:
            with Card(path) as card:
                reports.append(_report(card))
        except CurvecardError as error:
            error.show()
            failed = True
    if not reports and not failed:
        click.echo("No card is present: showing a new virtual one.", err=True)
        with open_card() as card:
            reports.append(_report(card))

    if as_json:
        click.echo(json.dumps(reports, indent=2))
    else:
        for index, report in enumerate(reports):
            click.echo("\n" if index else "", nl=False)
            echo_table((key, _text(value)) for key, value in report.items())
    if failed:
        raise click.exceptions.Exit(1)


def _report(card: Card) -> Report:
    info = card.identify()
    units = ((name, unit.value) for name, unit in ABI.enums["unit"].values.items())
    fields = ((name, field.bit) for name, field in ABI.named_fields.items())
    return {
        "device": str(card.path),
        "virtual": info["clock_khz"] == 0,
        "abi_version": ABI["abi_version"],
        **{member: value for member, value in info.items() if member != "reserved"},
        "config": config_name(info),
        "microcode_hash": info_bytes(info, "microcode_hash").hex(),
        "units": _names_in(info["units"], units),
        "named_fields": _names_in(info["named_fields"], fields),
    }


def _names_in(mask: int, bits: Iterable[tuple[str, int]]) -> list[str]:
    return [name for name, bit in bits if mask >> bit & 1]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) if isinstance(value, list) else str(value)
