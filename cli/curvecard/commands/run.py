"""`curvecard run`: a program, with the provider configured."""

import json
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from curvecard import child, openssl_config, paths, provider_counters
from curvecard.cards import config_option, find_device, microcode_option

# The reasons for software that a user would not expect.
_WARNINGS = {
    "no_card": "there was no card at {device}",
    "permission": "a process had no permission to open {device}",
    "timeout": "the card did not answer in time",
    "fault": "the card or its microcode failed",
}


@click.command(context_settings={"allow_interspersed_args": False})
@config_option
@microcode_option
@click.option(
    "--stats",
    "stats_path",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    help="Write the counts of operations on the card and in software, as JSON.",
)
@click.argument("argv", metavar="-- COMMAND...", nargs=-1, required=True)
def command(
    config: str | None, microcode: Path | None, stats_path: Path | None, argv: tuple[str, ...]
) -> None:
    """Run a program with OpenSSL's curve operations on the card."""
    try:
        with find_device(config, microcode) as device:
            status = _run(device.absolute(), stats_path, argv)
    except OSError as error:
        raise click.ClickException(f"{error.filename or stats_path}: {error.strerror}") from error
    raise click.exceptions.Exit(status)


def _run(device: Path, stats_path: Path | None, argv: tuple[str, ...]) -> int:
    with ExitStack() as stack:
        directory = stack.enter_context(_directory_for_descendants())
        config_path, counters_path = _configure(directory, device)
        # Opened first, so that a bad path does not cost the counts of a long run.
        stats_file = stack.enter_context(stats_path.open("w")) if stats_path else None

        environment = {"OPENSSL_CONF": str(config_path), "CURVECARD_DEVICE": str(device)}
        status = child.run(argv, os.environ | environment)

        stats = provider_counters.read(counters_path)
        if stats_file:
            print(json.dumps(stats, indent=2), file=stats_file)
        for reason, count in stats["software_reasons"].items():
            if reason in _WARNINGS:
                cause = _WARNINGS[reason].format(device=device)
                click.echo(f"Warning: {count} operation(s) ran in software: {cause}", err=True)
        return status


@contextmanager
def _directory_for_descendants() -> Iterator[Path]:
    """Open to whoever knows its name, since the program may start others as another user.

    Nobody else can list the directory above it, or read the name from our environment.
    """
    with tempfile.TemporaryDirectory(prefix="curvecard-run-") as parent:
        directory = Path(parent, secrets.token_hex(16))
        directory.mkdir()
        for level in (directory, directory.parent):
            level.chmod(0o711)
        yield directory


def _configure(directory: Path, device: Path) -> tuple[Path, Path]:
    config, counters = directory / "openssl.cnf", directory / "counters"
    settings = {"module": paths.built(paths.PROVIDER), "device": device, "counters": counters}
    config.write_bytes(openssl_config.with_provider(openssl_config.config_in_force(), settings))
    config.chmod(0o644)
    provider_counters.create(counters)
    counters.chmod(0o666)
    return config, counters
