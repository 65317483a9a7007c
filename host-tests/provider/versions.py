"""The versions of OpenSSL that the provider is tested on, and what is built for each."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from curvecard import paths

VARIANTS = paths.PROVIDER.parent


@dataclass(frozen=True)
class OpenSsl:
    name: str
    command: str | Path
    module: Path  # For `command`.
    variant: str  # Its client, and the module for that.

    @classmethod
    def fetched(cls, series):
        variant = f"openssl-{series}"
        command = paths.BUILD / f"openssl/{series}/bin/openssl"
        return cls(series, command, VARIANTS / variant / paths.PROVIDER.name, variant)


SYSTEM = OpenSsl("system", "openssl", paths.PROVIDER, "address")
NEWER = [OpenSsl.fetched(series) for series in ("3.5", "4.0")]


def _on(*versions):
    marks = {version: [] if version is SYSTEM else [pytest.mark.long] for version in versions}
    cases = [pytest.param(version, id=version.name, marks=marks[version]) for version in versions]
    return pytest.mark.parametrize("openssl", cases)


on_every_openssl = _on(SYSTEM, *NEWER)
on_newer_openssl = _on(*NEWER)
