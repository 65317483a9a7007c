"""`curvecard curves`: the named curves that each config serves."""

from collections.abc import Iterator

import click

from curvecard import paths
from curvecard.configs import find_config
from curvecard.libcrypto import builtin_curves
from curvecard.library import Curve, StatusError
from curvecard.table import echo_table
from curvecard_abi import Config


@click.command()
def command() -> None:
    """List the named curves that each config serves, and on which path."""
    configs = [find_config(name) for name in paths.config_names()]
    echo_table([["curve", "nist", "bits", *(config.name for config in configs)], *_rows(configs)])


def _rows(configs: list[Config]) -> Iterator[list[str]]:
    for name in builtin_curves():
        try:
            curve = Curve(name.openssl)
        except StatusError:
            continue
        served = [_path(curve, config) for config in configs]
        yield [name.openssl, name.nist or "-", str(curve.field_bits), *served]


def _path(curve: Curve, config: Config) -> str:
    info = {
        "width": config.width,
        "units": config.unit_mask,
        "named_fields": config.named_field_mask,
    }
    try:
        return curve.path(info)
    except StatusError:
        return "-"
