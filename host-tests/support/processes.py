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


def activity(pid):
    """Changes whenever the process runs."""
    status = Path(f"/proc/{pid}/status").read_text().splitlines()
    cpu_ticks = _stat(pid)[11:13]
    return cpu_ticks, [line for line in status if "ctxt_switches" in line]


def writable_memory(pid):
    """The contents of each region."""
    with Path(f"/proc/{pid}/mem").open("rb", buffering=0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            span, permissions, *_ = line.split()
            if permissions.startswith("rw"):
                start, end = (int(address, 16) for address in span.split("-"))
                yield os.pread(memory.fileno(), end - start, start)


@contextmanager
def paused(pid):
    """Makes all that happens in the block look simultaneous to the process."""
    os.kill(pid, signal.SIGSTOP)
    try:
        wait_until(lambda: _stat(pid)[0] == "T")
        yield
    finally:
        os.kill(pid, signal.SIGCONT)
