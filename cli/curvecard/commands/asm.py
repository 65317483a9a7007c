"""`curvecard asm`."""

import os
from dataclasses import replace
from pathlib import Path

import click

from curvecard.commands._microcode import ANY_PATH, assemble_or_fail, config_option, show


@click.command()
@click.argument("file", type=ANY_PATH)
@click.option(
    "-o", "--output", type=ANY_PATH, required=True, metavar="IMAGE", help="The image to write."
)
@config_option
def command(file: Path, output: Path, config: str) -> None:
    """Assemble microcode into an image.

    Whatever `check` would refuse is only a warning here.
    """
    assembly = assemble_or_fail(file, config)
    show(replace(leak, severity="warning") for leak in assembly.leaks)
    try:
        if output.exists() and any(map(output.samefile, assembly.files)):
            raise click.ClickException(f"the image would overwrite its source, {output}")
        _write_whole(output, assembly.image())
    except OSError as error:
        raise click.ClickException(f"cannot write {output}: {error.strerror}") from error


def _write_whole(path: Path, data: bytes) -> None:
    """Leaves either the new file or the old one, never a part."""
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        path.write_bytes(data)
        return
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".curvecard-{os.getpid()}.tmp")
    file = draft.open("xb")
    try:
        with file:
            file.write(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
