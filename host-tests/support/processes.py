"""Watches a process through /proc."""

import os
import signal
import time
from contextlib import contextmanager
from pathlib import Path


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.01)


def _stat(pid):
    """The fields of proc(5)'s stat, from the state on."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def is_asleep(pid):
    return _stat(pid)[0] == "S"


def has_ended(pid):
    try:
        return _stat(pid)[0] in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return True


def cpu_seconds(pid):
    user, system = _stat(pid)[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def activity(pid):
    """Changes whenever the process runs."""
    status = Path(f"/proc/{pid}/status").read_text().splitlines()
    return cpu_seconds(pid), [line for line in status if "ctxt_switches" in line]


@contextmanager
def paused(pid):
    """Makes all that happens in the block look simultaneous to the process."""
    os.kill(pid, signal.SIGSTOP)
    try:
        wait_until(lambda: _stat(pid)[0] == "T")
        yield
    finally:
        os.kill(pid, signal.SIGCONT)
