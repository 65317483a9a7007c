"""The two processes of a guest, QEMU and the card, and the line to the agent inside."""

import json
import re
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import click

from curvecard import paths
from tools.guest import root

ROOT_PORT, BUS = 4, 1  # The port's device number on bus 0, and the bus that the firmware gives it.

DEBUG = "debug"
"""In a series' place: the kernel with the sanitizers, on several CPUs and behind an IOMMU."""

QUARANTINE = paths.BUILD / "qemu/quarantine.so"

_CHANNELS = "proxy", "qtest", "faults"  # In the order of the device's arguments.
_CONSOLE_LINES_SHOWN = 60
# An idle core may report far less than its counter's rate.
_MIN_MHZ = 2000

_KERNEL_ARGUMENTS = (
    "console=ttyS0 loglevel=5 log_buf_len=1M panic=-1 oops=panic",
    # That leaves 256 MiB below 4 GiB and as much above, which the kernel hands out first.
    "memmap=2816M$256M",
    "pcie_ports=native",  # The firmware's tables would leave AER off.
    "iomem=relaxed",  # Lets a test read the card's registers beside the driver.
    # A busy host must not look like broken timers.
    "no_timer_check tsc=reliable",
    # These only cost time under emulation.
    "mitigations=off cryptomgr.notests norandmaps",
)


@dataclass(frozen=True)
class _Platform:
    """What differs between the debug kernel's guest and a stock kernel's."""

    qemu_options: str
    kernel_arguments: str
    card_arguments: tuple[str, ...] = ()
    qemu_preloads: tuple[Path, ...] = ()


# On a machine that routes INTx, as q35 does, QEMU 10 crashes in the proxy device unless it has KVM.
# But only q35 takes an IOMMU.
_STOCK_PLATFORM = _Platform(
    qemu_options="-smp 1 -machine microvm,memory-backend=ram,pcie=on,rtc=on",
    kernel_arguments="slub_debug=FZPU page_poison=1",
)
_DEBUG_PLATFORM = _Platform(
    qemu_options="-smp 4 -machine q35,memory-backend=ram -device intel-iommu,intremap=off",
    # KASAN does the work of slub_debug and page_poison, and with them too a boot takes minutes.
    kernel_arguments="iommu.forcedac=1 kasan_multi_shot",
    card_arguments=("iommu",),
    qemu_preloads=(QUARANTINE,),
)

# With more than one thread for its CPUs, QEMU would drop accesses to the proxy device.
_OPTIONS = """
    -accel tcg,thread=single -m 3328M -nodefaults -display none -no-reboot
    -object memory-backend-memfd,id=ram,size=3328M,share=on
    -serial stdio
    -device pcie-root-port,id=above_card,addr={port},chassis=1,hotplug=off,x-speed=2_5,x-width=1
    -device x-pci-proxy-dev,id=card,fd={proxy},bus=above_card
    -chardev socket,id=qtest,fd={qtest} -qtest chardev:qtest -qtest-log none
    -device virtio-serial-pci
    -chardev socket,id=agent,fd={agent} -device virtserialport,chardev=agent,name=agent
    -chardev socket,id=faults,fd={faults} -device virtserialport,chardev=faults,name=faults
"""


class GuestError(click.ClickException):
    pass


def built(product: Path) -> Path:
    if not product.exists():
        target = product.relative_to(paths.ROOT)
        raise GuestError(f"{product} is not built: run 'make setup-pcie {target}' in {paths.ROOT}")
    return product


@dataclass(frozen=True)
class Machine:
    qemu: subprocess.Popen[bytes]
    device: subprocess.Popen[bytes]
    agent: socket.socket
    console: IO[bytes]
    """What the kernel, QEMU and the device have printed."""

    def call(self, name: str, *arguments: object, seconds: float) -> Any:
        """Calls a function of agent.py. A guest that does not answer in time is ended."""
        self.agent.settimeout(seconds)
        try:
            self.agent.sendall(json.dumps([name, *arguments]).encode() + b"\n")
            with self.agent.makefile("rb") as answers:
                line = answers.readline()
        except TimeoutError:
            raise self._end(f"the guest did not answer within {seconds:g} seconds") from None
        except ConnectionError:
            line = b""
        if self.device.poll():
            raise self._end(f"the card's process ended with status {self.device.returncode}")
        if not line.endswith(b"\n"):
            with suppress(subprocess.TimeoutExpired):
                self.qemu.wait(1)
            raise self._end(f"the guest has stopped, and QEMU's status is {self.qemu.returncode}")
        answer = json.loads(line)
        if "error" in answer:
            raise OSError(*answer["error"])
        return answer["value"]

    def _end(self, cause: str) -> GuestError:
        self.qemu.kill()
        self.qemu.wait()
        self.console.seek(0)
        lines = self.console.read().decode(errors="replace").splitlines()[-_CONSOLE_LINES_SHOWN:]
        return GuestError("\n".join([f"{cause}. Its console ends:", *lines]))


@contextmanager
def machine(series: str, config: str) -> Iterator[Machine]:
    """Runs Debian's kernel of this series until the block or this thread ends."""
    kernel = built(paths.BUILD / f"linux/{series}/vmlinuz")
    card = built(paths.BUILD / f"qemu/{config}/curvecard-pci")
    platform = _DEBUG_PLATFORM if series == DEBUG else _STOCK_PLATFORM
    with ExitStack() as stack:
        initramfs = stack.enter_context(tempfile.TemporaryFile())
        root.write_initramfs(initramfs, kernel.with_name("modules"))
        root.compile_python()
        console = stack.enter_context(tempfile.TemporaryFile("a+b"))
        agent, far_agent = socket.socketpair()
        stack.enter_context(agent)
        pairs = {name: socket.socketpair() for name in _CHANNELS}
        device_ends = [pair[0] for pair in pairs.values()]
        qemu_ends = {name: pair[1] for name, pair in pairs.items()} | {"agent": far_agent}

        command = [str(card), str(BUS << 8), *(str(end.fileno()) for end in device_ends)]
        command += platform.card_arguments
        device = stack.enter_context(_process(command, device_ends, console))
        command = _qemu_command(kernel, initramfs, qemu_ends, platform)
        qemu = stack.enter_context(_process(command, [*qemu_ends.values(), initramfs], console))
        yield Machine(qemu, device, agent, console)


def _host_khz() -> int:
    """The guest's counter is the host's. On a busy host it could not time that, and would hang."""
    found = re.search(r"cpu MHz\s*: (\d+)", Path("/proc/cpuinfo").read_text("utf-8", "replace"))
    return 1000 * max(int(found[1]) if found else 0, _MIN_MHZ)


def _qemu_command(
    kernel: Path, initramfs: IO[bytes], ends: dict[str, socket.socket], platform: _Platform
) -> list[str]:
    descriptors = {name: end.fileno() for name, end in ends.items()} | {"port": ROOT_PORT}
    options = platform.qemu_options + _OPTIONS.format(**descriptors)
    arguments = [*_KERNEL_ARGUMENTS, platform.kernel_arguments]
    preloads = ":".join(str(built(library)) for library in platform.qemu_preloads)
    command = [
        *("env", f"LD_PRELOAD={preloads}"),
        *(root.program("qemu-system-x86_64"), *options.split()),
        *("-kernel", str(kernel), "-initrd", f"/proc/self/fd/{initramfs.fileno()}"),
        *("-append", " ".join([*arguments, f"tsc_early_khz={_host_khz()}"])),
    ]
    for tag, share in enumerate(root.shares()):
        path = str(share).replace(",", ",,")
        settings = "security_model=none,readonly=on,multidevs=remap"
        command += ["-virtfs", f"local,path={path},mount_tag=share{tag},{settings}"]
    return command


@contextmanager
def _process(
    command: list[str], files: Sequence[socket.socket | IO[bytes]], console: IO[bytes]
) -> Iterator[subprocess.Popen[bytes]]:
    """Gives the files away, so that a socket's other end sees when the process has gone."""
    process = subprocess.Popen(
        [root.program("setpriv"), "--pdeathsig", "KILL", *command],
        stdin=subprocess.DEVNULL,
        stdout=console,
        stderr=console,
        pass_fds=[file.fileno() for file in files],
    )
    for file in files:
        file.close()
    try:
        yield process
    finally:
        process.kill()
        process.wait()
