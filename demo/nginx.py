"""Runs the system's nginx on loopback, with all its files in one directory."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click

HOST = "127.0.0.1"
GREETING = "served by nginx"

_PATIENCE_SECONDS = 60

# Paths are relative to the directory. Binary curves are TLS groups up to TLS 1.2 only.
_CONFIG = """\
daemon off;
worker_processes {workers};
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path temp;
    fastcgi_temp_path temp;
    proxy_temp_path temp;
    scgi_temp_path temp;
    uwsgi_temp_path temp;
    server {{
        listen {host}:{port} ssl reuseport;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        ssl_protocols TLSv1.2;
        ssl_ecdh_curve {groups};
        return 200 "{greeting} $pid\\n";
    }}
}}
"""


@dataclass(frozen=True)
class Nginx:
    port: int
    process: subprocess.Popen[bytes]


@contextmanager
def serve(
    directory: Path,
    launcher: Sequence[str | Path],
    environment: Mapping[str, str],
    groups: str,
    workers: int,
) -> Iterator[Nginx]:
    """`launcher` is the command that starts nginx. It must pass SIGTERM on."""
    port = _free_port()
    settings = {"host": HOST, "port": port, "groups": groups, "workers": workers}
    (directory / "nginx.conf").write_text(_CONFIG.format(**settings, greeting=GREETING))
    _make_certificate(directory)
    command = [*launcher, _executable(), "-p", directory, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL) as process:
        try:
            _await_start(process, directory / "nginx.pid")
            yield Nginx(port, process)
        finally:
            process.terminate()
            process.wait()


def _executable() -> str:
    if found := shutil.which("nginx") or shutil.which("nginx", path="/usr/local/sbin:/usr/sbin"):
        return found
    raise click.ClickException("nginx is not installed")


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def _make_certificate(directory: Path) -> None:
    """RSA, so that the only curve operations are those of the key exchange."""
    command = "openssl req -x509 -newkey rsa:2048 -noenc -keyout key.pem -out certificate.pem"
    options = ["-subj", "/CN=localhost", "-config", os.devnull]
    made = subprocess.run(
        [*command.split(), *options], cwd=directory, capture_output=True, text=True
    )
    if made.returncode:
        raise click.ClickException(f"openssl made no certificate:\n{made.stderr}")


def _await_start(process: subprocess.Popen[bytes], pid_file: Path) -> None:
    """nginx writes the file once it listens."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not pid_file.exists():
        if process.poll() is not None:
            raise click.ClickException(f"nginx ended with status {process.returncode}")
        if time.monotonic() > deadline:
            raise click.ClickException(f"nginx did not start within {_PATIENCE_SECONDS} seconds")
        time.sleep(0.02)
