"""Aligned columns for the terminal."""

from collections.abc import Iterable, Sequence

import click


def echo_table(rows: Iterable[Sequence[str]], numbers: int = 0) -> None:
    """The first `numbers` columns are aligned to the right."""
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        right = map(str.rjust, row[:numbers], widths)
        left = map(str.ljust, row[numbers:], widths[numbers:])
        click.echo("  ".join([*right, *left]).rstrip())
