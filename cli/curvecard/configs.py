"""The shipped configs, by name."""

import click

from curvecard import paths
from curvecard_abi import Config, ConfigError, load_config


def find_config(name: str) -> Config:
    try:
        return load_config(paths.CONFIGS / f"{name}.toml")
    except ConfigError as error:
        raise click.ClickException(str(error)) from error
