"""`curvecard curves`: the named curves that each config serves, and a curve file's weaknesses."""

from collections.abc import Iterator

import click

from curvecard import paths
from curvecard.configs import find_config
from curvecard.curve_file import find_curve
from curvecard.libcrypto import CurveName, builtin_curves
from curvecard.library import CardInfo, Curve, StatusError, config_info
from curvecard.table import echo_table
from curvecard.weaknesses import examine

MONTGOMERY_CURVES = (CurveName("X25519", None), CurveName("X448", None))


@click.group(invoke_without_command=True, subcommand_metavar="[check FILE]")
@click.pass_context
def command(context: click.Context) -> None:
    """List the named curves that each config serves, or check a curve file.

    A config's column has the reduction path, and '+ecdsa' where it also signs and verifies.
    """
    if context.invoked_subcommand is None:
        names = paths.config_names()
        cards = [config_info(find_config(name)) for name in names]
        echo_table([["curve", "nist", "bits", *names], *_rows(cards)])


@command.command()
@click.argument("file")
def check(file: str) -> None:
    """Validate a curve file, and warn of weak parameters.

    The exit status is 1 if there is a warning. A curve's name works too.
    """
    _, curve = find_curve(file)
    if curve.is_montgomery:
        raise click.ClickException(f"{file}: only binary and prime curves can be checked")
    findings = list(examine(curve))
    for finding in findings:
        kind = "warning" if finding.is_warning else "note"
        click.echo(f"{file}: {kind}: {finding.topic}: {finding.text}", err=True)
    if any(finding.is_warning for finding in findings):
        raise click.exceptions.Exit(1)
    click.echo(
        f"{file}: no known weakness: a {curve.parameters.form} field of {curve.field_bits} bits, "
        f"an order of {curve.scalar_bits} bits, cofactor {curve.parameters.cofactor}"
    )


def _rows(cards: list[CardInfo]) -> Iterator[list[str]]:
    for name in (*MONTGOMERY_CURVES, *builtin_curves()):
        try:
            curve = Curve(name.openssl)
        except StatusError:
            continue
        served = [_service(curve, card) for card in cards]
        yield [name.openssl, name.nist or "-", str(curve.field_bits), *served]


def _service(curve: Curve, card: CardInfo) -> str:
    if not curve.is_served(card):
        return "-"
    return curve.path(card) + ("+ecdsa" if curve.is_served(card, "sign") else "")
