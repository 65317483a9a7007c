"""The guest and the device process themselves."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

from curvecard import paths
from kernel.driver import Driver
from support import processes
from tools.guest.machine import QUARANTINE, GuestError, built


def test_a_command_has_input_output_and_status(guest):
    done = guest.run("cat; echo é >&2; exit 3", input="$HOME\n", check=False)
    assert (done.returncode, done.stdout, done.stderr) == (3, "$HOME\n", "é\n")
    with pytest.raises(GuestError, match="ended with 1"):
        guest.run(["false"])
    with pytest.raises(GuestError, match=r"took over 0\.2 seconds"):
        guest.run("sleep 600", timeout=0.2)
    with pytest.raises(GuestError, match="unknown fault: fire"):
        guest.fault("fire")


def test_the_guest_cannot_write_to_the_checkout(guest):
    with pytest.raises(OSError, match="Read-only"):
        guest.write(str(paths.BUILD / "from-the-guest"), "")


def test_the_rings_are_above_4_gib(guest):
    assert all(guest.register(f"{name}_high") for name in ("job_ring", "result_ring", "status"))


def test_an_idle_card_sleeps(guest):
    def is_still():
        before = processes.activity(guest.machine.device.pid)
        time.sleep(0.3)
        return processes.activity(guest.machine.device.pid) == before

    Driver(guest).run("stream", 8)
    processes.wait_until(is_still)


def test_both_processes_die_with_their_starter():
    script = (
        "from tools.guest.guest import SERIES, machine\n"
        "with machine(SERIES[0], 'binary') as running:\n"
        "    print(running.qemu.pid, running.device.pid, flush=True)\n"
        "    input()\n"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=paths.ROOT, **pipes) as starter:
        qemu, device = map(int, starter.stdout.readline().split())
        processes.wait_until(lambda: has_memory_of_a_guest(device))
        starter.kill()
    processes.wait_until(lambda: processes.has_ended(qemu) and processes.has_ended(device))


def has_memory_of_a_guest(pid):
    return "memory-backend" in Path(f"/proc/{pid}/maps").read_text()


@pytest.mark.long
@pytest.mark.parametrize(("size", "is_held"), [(8480, True), (4096, False), (32768, False)])
def test_the_quarantine_holds_freed_blocks_of_a_subpages_size(size, is_held):
    script = (
        "from ctypes import *\n"
        "libc = CDLL(None)\n"
        "libc.calloc.restype = c_void_p\n"
        f"block, above = (c_void_p(libc.calloc(1, {size})) for _ in range(2))\n"
        "libc.free(block)\n"
        f"print(string_at(block, {size}) == bytes({size}))\n"
    )
    environment = {"LD_PRELOAD": built(QUARANTINE), "MALLOC_PERTURB_": "165"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output == f"{is_held}\n"
