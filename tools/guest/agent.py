"""Runs in the guest, and serves the host's requests: a line of JSON in, a line of JSON out.

Imports are slow under emulation, so there are few. Bytes travel as Latin-1 text.
"""

import json
import os
import select
import subprocess

LOG = os.open("/dev/kmsg", os.O_RDONLY | os.O_NONBLOCK)
LONGEST_LOG_RECORD = 8192

running: dict[int, tuple[subprocess.Popen[bytes], int, int]] = {}


def contents(file: int) -> str:
    with os.fdopen(file, "rb") as stream:
        return stream.read().decode("latin-1")


def start(
    argv: list[str], stdin: str, cwd: str, env: dict[str, str], user: int | None, groups: list[int]
) -> int:
    source, output, errors = (os.memfd_create(name) for name in ("stdin", "stdout", "stderr"))
    os.pwrite(source, stdin.encode("latin-1"), 0)
    process = subprocess.Popen(
        argv,
        stdin=source,
        stdout=output,
        stderr=errors,
        cwd=cwd,
        env=env,
        user=user,
        group=user,
        extra_groups=groups,
        start_new_session=True,
    )
    os.close(source)
    running[process.pid] = process, output, errors
    return process.pid


def wait(pid: int, seconds: float) -> tuple[int | None, str, str]:
    """The status and the outputs. A command that is late is killed, and has no status."""
    process, output, errors = running.pop(pid)
    handle = os.pidfd_open(pid)
    ended, _, _ = select.select([handle], [], [], seconds)
    os.close(handle)
    if not ended:
        os.killpg(pid, 9)
    status = process.wait()
    os.lseek(output, 0, os.SEEK_SET)
    os.lseek(errors, 0, os.SEEK_SET)
    return status if ended else None, contents(output), contents(errors)


def kill_all() -> None:
    for pid in list(running):
        wait(pid, 0)


def read(path: str) -> str:
    return contents(os.open(path, os.O_RDONLY))


def write(path: str, data: str) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644), "wb") as stream:
        stream.write(data.encode("latin-1"))


def log() -> list[str]:
    """The kernel's records since the last call."""
    records = []
    try:
        while True:
            records.append(os.read(LOG, LONGEST_LOG_RECORD).decode())
    except BlockingIOError:
        return records


def serve() -> None:
    calls = {call.__name__: call for call in (start, wait, os.kill, kill_all, read, write, log)}
    port = os.open("/dev/agent", os.O_RDWR)
    with os.fdopen(port, "r") as requests, os.fdopen(os.dup(port), "w") as answers:
        for request in requests:
            name, *arguments = json.loads(request)
            try:
                answer: dict[str, object] = {"value": calls[name](*arguments)}
            except OSError as error:
                answer = {"error": [error.errno, error.strerror, error.filename]}
            print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    serve()
