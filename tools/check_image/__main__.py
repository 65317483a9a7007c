"""Decodes the image that MANIFEST describes, and runs known-answer jobs through its pins."""

from pathlib import Path

import click

from curvecard.errors import CurvecardError
from hw.flow.decode.configuration import DecodeError
from hw.flow.image.board import BoardError
from tools.check_image.check import check_image


@click.command(help=__doc__)
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(manifest: Path) -> None:
    try:
        check_image(manifest, lambda line: click.echo(f"{manifest.stem}: {line}"))
    except (CurvecardError, BoardError, DecodeError, OSError) as error:
        raise click.ClickException(f"{manifest.stem}: {error}") from None


if __name__ == "__main__":
    main()
