"""Runs a server from its example configuration, with all its files in one directory."""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import click

from curvecard import paths
from tools.servers.kinds import JAIL, Kind

HOST = "127.0.0.1"
EXAMPLES = paths.ROOT / "examples/servers"
TIMEOUT_SECONDS = 120
START_SECONDS = 600
"""In a guest with a sanitized kernel, on a busy host, starting takes minutes."""

_EXAMPLE_PORT = ":8443"
_EXAMPLE_BACK_END = ":8080"

Directives = Mapping[str, object]
"""Changes to an example: a directive's new value, None to enable it as is, False to disable it."""


@dataclass(frozen=True)
class Server:
    kind: Kind
    directory: Path
    port: int
    process: subprocess.Popen[bytes]
    page: str
    """What clients ask for: a page of the back end's, if there is a back end."""

    @property
    def request(self) -> str:
        return f"GET {self.page} HTTP/1.0\r\nHost: localhost\r\n\r\n"

    def log(self) -> str:
        return (self.directory / "error.log").read_text(errors="replace")

    def reload(self) -> None:
        self.process.send_signal(self.kind.reload)

    def workers(self) -> set[int]:
        return children(self.process.pid)

    def cpu_seconds(self) -> float:
        """Of its processes, in user space and in the kernel."""
        return _cpu_seconds(self.process.pid)


def serve(
    kind: Kind,
    directory: Path,
    environment: Mapping[str, str],
    directives: Directives,
    launcher: Sequence[str | Path] = (),
    back_end_port: int | None = None,
) -> AbstractContextManager[Server]:
    """The certificates must be in `directory`. A `launcher` must pass signals on."""
    if os.geteuid() == 0:
        (directory / JAIL).mkdir(exist_ok=True)
        directives = {**dict(kind.unprivileged), **directives}
    config = _edited((EXAMPLES / kind.example).read_text(), directives)
    return serve_config(kind, directory, environment, config, launcher, back_end_port)


@contextmanager
def serve_config(
    kind: Kind,
    directory: Path,
    environment: Mapping[str, str],
    config: str,
    launcher: Sequence[str | Path] = (),
    back_end_port: int | None = None,
) -> Iterator[Server]:
    """`config` has the examples' ports, which are replaced."""
    port = free_port()
    ports = {_EXAMPLE_PORT: port} | ({_EXAMPLE_BACK_END: back_end_port} if back_end_port else {})
    config = re.sub("|".join(ports), lambda found: f":{ports[found[0]]}", config)
    (directory / kind.example).write_text(config)
    name, *arguments = (word.format(directory) for word in kind.command)
    with (
        (directory / "error.log").open("ab") as log,
        subprocess.Popen(
            [*launcher, _executable(name), *arguments],
            cwd=directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            process_group=0,  # Apache signals its whole group.
        ) as process,
    ):
        server = Server(kind, directory, port, process, "/app/" if back_end_port else "/")
        try:
            _await_start(server)
            yield server
        finally:
            _stop(server)


def _edited(config: str, directives: Directives) -> str:
    for name, value in directives.items():
        edit = r"\1\2" if value is None else r"# \1\2" if value is False else rf"\1 {value}"
        config, count = re.subn(rf"(?m)(?:# |^|(?<=  ))({name})( [^;\n]*|$)", edit, config)
        if count != 1:
            raise ValueError(f"the example has the directive {name} {count} times")
    return config


def _executable(name: str) -> str:
    if found := shutil.which(name) or shutil.which(name, path="/usr/local/sbin:/usr/sbin"):
        return found
    raise click.ClickException(f"{name} is not installed")


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def _await_start(server: Server) -> None:
    """Looks for the listening socket, in whichever network namespace the server is."""
    began = time.monotonic()
    sockets = Path(f"/proc/{server.process.pid}/net/tcp")
    while server.process.poll() is None and (waited := time.monotonic() - began) < START_SECONDS:
        with suppress(OSError):
            if f":{server.port:04X} 00000000:0000 0A" in sockets.read_text():
                return
        # Ever less often: in an emulated guest, looking takes time from the server.
        time.sleep(0.02 + waited / 10)
    status = server.process.returncode
    end = f"within {START_SECONDS} seconds" if status is None else f"but ended with {status}"
    raise click.ClickException(f"{server.kind.name} did not start {end}:\n{server.log()}")


def _stop(server: Server) -> None:
    server.process.send_signal(server.kind.stop)
    try:
        server.process.wait(TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired as error:
        os.killpg(server.process.pid, signal.SIGKILL)
        raise click.ClickException(f"{server.kind.name} did not stop:\n{server.log()}") from error


def children(parent: int) -> set[int]:
    try:
        return set(map(int, Path(f"/proc/{parent}/task/{parent}/children").read_text().split()))
    except (FileNotFoundError, ProcessLookupError):
        return set()


def _cpu_seconds(process: int) -> float:
    """Reads the clock that clock_getcpuclockid(3) would name, which is finer than /proc's."""
    try:
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
        of_ended_children = sum(map(int, fields[13:15])) / os.sysconf("SC_CLK_TCK")
        own = time.clock_gettime(~process << 3 | 2)
        return own + of_ended_children + sum(map(_cpu_seconds, children(process)))
    except OSError:  # It has just ended, and its parent will have its time.
        return 0
