"""A TLS client that has nothing of curvecard: `openssl s_client` with no configuration."""

import os
import re
import subprocess
from dataclasses import dataclass

import click

from demo.nginx import GREETING, HOST

_PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Handshake:
    group: str
    cipher: str
    worker: int


def handshake(port: int, group: str) -> Handshake:
    """Offers `group` alone, and fetches a page to show that both ends have the same keys."""
    command = ["openssl", "s_client", "-connect", f"{HOST}:{port}", "-groups", group]
    try:
        session = subprocess.run(
            [*command, "-tls1_2", "-brief", "-ign_eof"],
            input="GET / HTTP/1.0\r\n\r\n",
            env=os.environ | {"OPENSSL_CONF": os.devnull},
            capture_output=True,
            text=True,
            timeout=_PATIENCE_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise click.ClickException(f"no handshake within {_PATIENCE_SECONDS} seconds") from error
    agreed = re.search(r"Temp Key: ECDH, ([^,]+),", session.stderr)
    cipher = re.search(r"Ciphersuite: (\S+)", session.stderr)
    page = re.search(rf"{GREETING} (\d+)", session.stdout)
    if not (agreed and cipher and page):
        raise click.ClickException(f"the handshake failed:\n{session.stderr}")
    return Handshake(agreed[1], cipher[1], int(page[1]))
