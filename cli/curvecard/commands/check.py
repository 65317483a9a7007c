"""`curvecard check`."""

from pathlib import Path

import click

from curvecard.commands._microcode import ANY_PATH, assemble_or_fail, config_option, show


@click.command()
@click.argument("file", type=ANY_PATH)
@config_option
def command(file: Path, config: str) -> None:
    """Prove that microcode's timing depends on no secret.

    Fails, and shows the chain, if a secret can reach a branch, a loop count or a field register.
    """
    assembly = assemble_or_fail(file, config)
    if assembly.leaks:
        show(assembly.leaks)
        raise click.ClickException(f"{file} is not proved to run in constant time")
    for location in dict.fromkeys(map(str, assembly.declassifications)):
        click.echo(f"{location}: note: this .declassify is taken on trust", err=True)
    for number, program in sorted(assembly.programs.items()):
        name = f" ({program.name})" if program.name else ""
        click.echo(f"program {number}{name}: constant time")
