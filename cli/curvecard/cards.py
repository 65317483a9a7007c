"""Which card a command works with."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from curvecard import paths
from curvecard.library import Card
from curvecard.virtual import virtual_card

config_option = click.option(
    "--config", metavar="C", help="Start a virtual card of this config, even if a card is present."
)
generic_option = click.option(
    "--generic", is_flag=True, help="Take the path for unnamed fields, also in a named one."
)


def present_cards() -> list[Path]:
    if device := os.environ.get("CURVECARD_DEVICE"):
        return [Path(device)]
    return sorted(Path("/dev").glob("curvecard[0-9]*"), key=lambda p: (len(p.name), p.name))


@contextmanager
def open_card(config: str | None = None, generic: bool = False) -> Iterator[Card]:
    """The first card that is present; or a virtual one, if there is none or `config` is given."""
    if config is None and (present := present_cards()):
        with Card(present[0], generic) as card:
            yield card
    else:
        name = paths.DEFAULT_CONFIG if config is None else config
        with virtual_card(name) as virtual, Card(virtual.path, generic) as card:
            yield card
