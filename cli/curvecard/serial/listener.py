"""The bridge's socket, which only its user can open, and which is removed again."""

import os
import socket
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

_CREDENTIALS = struct.Struct("iII")  # pid, uid and gid


@contextmanager
def listening(path: Path) -> Iterator[socket.socket]:
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET | socket.SOCK_NONBLOCK) as listener:
        # The file takes this mode from its first moment, whatever the umask says.
        os.fchmod(listener.fileno(), 0o600)
        try:
            listener.bind(os.fsencode(path))
        except OSError as error:
            reason = error.strerror or error
            raise click.ClickException(f"{path}: cannot create the socket: {reason}") from None
        try:
            listener.listen(socket.SOMAXCONN)
            yield listener
        finally:
            path.unlink(missing_ok=True)


def accept(listener: socket.socket) -> socket.socket | None:
    """A waiting connection, unless there is none or it is another user's."""
    try:
        connection, _ = listener.accept()
    except (BlockingIOError, ConnectionError):
        return None
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
    if _CREDENTIALS.unpack(credentials)[1] != os.geteuid():
        connection.close()
        return None
    connection.setblocking(False)
    return connection
