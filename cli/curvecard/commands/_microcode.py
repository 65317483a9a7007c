"""What the microcode commands share."""

from collections.abc import Iterable
from pathlib import Path

import click

from curvecard import paths
from curvecard.configs import find_config
from curvecard_asm import Assembly, AssemblyError, Diagnostic, assemble
from curvecard_asm.diagnostics import plural

# The assembler itself says why a file cannot be read, which is bad input and not wrong usage.
ANY_PATH = click.Path(path_type=Path, readable=False)

config_option = click.option(
    "--config",
    type=click.Choice(paths.config_names()),
    default=paths.DEFAULT_CONFIG,
    show_default=True,
    help="The engine whose registers, memories and units the microcode must fit.",
)


def show(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        click.echo(diagnostic, err=True)


def assemble_or_fail(file: Path, config: str) -> Assembly:
    try:
        assembly = assemble(file, find_config(config), paths.MICROCODE_INCLUDES)
    except AssemblyError as error:
        show(error.diagnostics)
        count = plural(len(error.diagnostics), "error")
        raise click.ClickException(f"{file} does not assemble: {count}") from error
    show(assembly.warnings)
    return assembly
