"""Commands, files, the module and the kernel's log in a running guest."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

from curvecard import paths
from curvecard_abi import PCIE
from tools.guest import kernel_log, root
from tools.guest.machine import BUS, ROOT_PORT, GuestError, Machine, built, machine

SERIES = "6.1", "6.12"
CONFIG = "binary"
MODULE = "curvecard"
NODE = "/dev/curvecard0"
_BOOT_SECONDS = 300
TIMEOUT_SECONDS = 120
TIMEOUT_MS = 30_000
"""The module's timeout, for a card that is hundreds of times slower than it expects."""

_ENVIRONMENT = {
    "PATH": "/usr/sbin:/usr/bin:/busybox",
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "PYTHONPATH": str(paths.ROOT / "host-tests"),
    "PYTHONDONTWRITEBYTECODE": "1",
}

Command = str | Sequence[str | Path]
"""A line for the shell, or a program and its arguments."""


@dataclass(frozen=True)
class Process:
    machine: Machine
    argv: list[str]
    pid: int

    def signal(self, number: int) -> None:
        self.machine.call("kill", self.pid, number, seconds=TIMEOUT_SECONDS)

    def wait(self, timeout: float = TIMEOUT_SECONDS, check: bool = True) -> CompletedProcess[str]:
        """Kills the process and its group if it is late."""
        status, *outputs = self.machine.call(
            "wait", self.pid, timeout, seconds=timeout + TIMEOUT_SECONDS
        )
        output, errors = map(_text, outputs)
        if status is None or (check and status):
            end = f"took over {timeout:g} seconds" if status is None else f"ended with {status}"
            raise GuestError(f"in the guest, {shlex.join(self.argv)} {end}:\n{output}{errors}")
        return CompletedProcess(self.argv, status, output, errors)


class Guest:
    address = f"0000:{BUS:02x}:00.0"
    root_port = f"0000:00:{ROOT_PORT:02x}.0"
    card = f"/sys/bus/pci/devices/{address}"
    python = str(root.python())

    def __init__(self, series: str, booting: Machine) -> None:
        self.series = series
        self.machine = booting
        self._records: list[kernel_log.Record] = []
        self._expected: list[re.Pattern[str]] = []
        # Waits for the boot, whose messages are not the module's.
        booting.call("log", seconds=_BOOT_SECONDS)

    def start(
        self,
        command: Command,
        input: str | bytes = "",
        user: int | None = None,
        groups: Sequence[int] = (),
    ) -> Process:
        argv = ["/bin/sh", "-c", command] if isinstance(command, str) else list(map(str, command))
        place = str(paths.ROOT), _ENVIRONMENT
        return Process(
            self.machine, argv, self._call("start", argv, _wire(input), *place, user, groups)
        )

    def run(
        self, command: Command, timeout: float = TIMEOUT_SECONDS, check: bool = True, **how: Any
    ) -> CompletedProcess[str]:
        """Takes the options of `start` too."""
        return self.start(command, **how).wait(timeout, check)

    def kill_all(self) -> None:
        """Ends the commands that were started and never waited for."""
        self._call("kill_all")

    def read(self, path: str) -> str:
        return _text(self._call("read", path))

    def write(self, path: str, data: str | bytes) -> None:
        self._call("write", path, _wire(data))

    def fault(self, name: str) -> None:
        self.run(["card-fault", name])

    def register(self, name: str) -> int:
        """Reads one of the card's registers, past the driver."""
        bar = int(self.read(f"{self.card}/resource").split()[0], 16)
        address = bar + PCIE.registers[name].offset
        return int(self.run(["/busybox/devmem", hex(address), "32"]).stdout, 16)

    def load(self, *parameters: str) -> None:
        module = built(paths.BUILD / f"kernel/{self.series}/{MODULE}.ko")
        self.run(["/busybox/insmod", module, f"timeout_ms={TIMEOUT_MS}", *parameters])

    def unload(self) -> None:
        self.run(["/busybox/rmmod", MODULE])

    def apply_udev_rule(self) -> None:
        """Does to the node what the module's rule says, as the guest has no udev."""
        rule = (paths.ROOT / "driver/kernel/60-curvecard.rules").read_text()
        settings = dict(re.findall(r'(\w+)==?"(\w+)"', rule))
        for name in self.run(["ls", f"/sys/class/{settings['SUBSYSTEM']}"]).stdout.split():
            self.run(["chgrp", settings["GROUP"], f"/dev/{name}"])
            self.run(["chmod", settings["MODE"], f"/dev/{name}"])

    def is_loaded(self) -> bool:
        return any(line.startswith(f"{MODULE} ") for line in self.read("/proc/modules").split("\n"))

    def log(self) -> list[str]:
        """The kernel's messages since the last `take_complaints`."""
        self._records += map(kernel_log.parse, self._call("log"))
        return [record.text for record in self._records]

    def expect_log(self, pattern: str) -> None:
        """Until the next `take_complaints`, messages that match are none."""
        self._expected.append(re.compile(pattern))

    def take_complaints(self) -> list[str]:
        self.log()
        complaints = kernel_log.complaints(self._records, self._expected)
        self._records, self._expected = [], []
        return complaints

    def _call(self, name: str, *arguments: object) -> Any:
        return self.machine.call(name, *arguments, seconds=TIMEOUT_SECONDS)


@contextmanager
def boot(series: str = SERIES[0], config: str = CONFIG) -> Iterator[Guest]:
    """A guest in which the module is not yet loaded."""
    with machine(series, config) as booting:
        yield Guest(series, booting)


def _wire(data: str | bytes) -> str:
    return (data.encode() if isinstance(data, str) else data).decode("latin-1")


def _text(wire: str) -> str:
    return wire.encode("latin-1").decode(errors="replace")
