"""Open files: their calls, their bounds, and what they can learn of each other."""

import os
import random
import re
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from curvecard import paths
from kernel.driver import CASES, Driver, multiplication
from support.processes import wait_until
from tools.guest.guest import boot
from tools.guest.machine import DEBUG

TESTS = [
    name
    for source in sorted((paths.ROOT / "host-tests/kernel/c").glob("*.c"))
    for name in re.findall(r"(?m)^TEST\((\w+)\)", source.read_text())
]


@pytest.mark.parametrize("name", TESTS)
def test_case(guest, name):
    Driver(guest).run(name)


def test_a_lone_job_waits_for_no_batch(guest):
    driver = Driver(guest)
    with driver.counting() as added:
        driver.run("one_at_a_time", 10)
    assert added["jobs"] == added["doorbells"] == 10
    assert added["interrupts"] > 0


@pytest.mark.parametrize(("case", "argument", "jobs"), [("crowd", 8, 512), ("stream", 320, 320)])
def test_under_load_jobs_share_doorbells_and_interrupts(guest, case, argument, jobs):
    """Each process checks each of its results."""
    driver = Driver(guest)
    with driver.counting() as added:
        driver.run(case, argument)
    print(f"{jobs} jobs, {added['doorbells']} doorbells, {added['interrupts']} interrupts")
    assert (added["jobs"], added["failed_jobs"], added["resets"]) == (jobs, 0, 0)
    # Under the sanitizers the host is slower than the card, so no queue need form.
    most = jobs if guest.series == DEBUG else jobs / 8
    assert 0 < added["doorbells"] <= most
    assert 0 < added["interrupts"] <= most


def in_memory(guest, *needles):
    """Which of the byte strings are anywhere in the guest's RAM."""
    chunk_bytes, overlap = 1 << 24, max(map(len, needles))
    found = set()
    for link in Path(f"/proc/{guest.machine.qemu.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            if "memory-backend" in str(link.readlink()):
                ram = link
    with ram.open("rb") as file:
        for start in range(0, ram.stat().st_size, chunk_bytes):
            chunk = os.pread(file.fileno(), chunk_bytes + overlap, start)
            found.update(needle for needle in needles if needle in chunk)
    return found


def test_secrets_do_not_stay_in_memory(guest):
    driver = Driver(guest)
    operand = random.Random(1).randbytes(32)  # One that the named path ignores.
    job, outputs = multiplication(seed=1000, quotient=int.from_bytes(operand, "little"))
    output = outputs[0].to_bytes(21, "little")
    assert operand in job

    holder = driver.start("hold_a_secret", "/tmp/held", input=bytes(byte ^ 0xFF for byte in job))
    wait_until(lambda: guest.run("test -e /tmp/held", check=False).returncode == 0)
    assert in_memory(guest, operand, output) == {output}
    holder.signal(signal.SIGKILL)
    holder.wait(check=False)
    assert in_memory(guest, output) == set()


@pytest.mark.long
def test_jobs_survive_a_suspend():
    """The guest's agent and shared folders do not, so this boots its own and reads the console."""
    with boot() as guest:
        guest.load()
        Driver(guest).run("one_at_a_time", 1)  # Brings the program into memory.
        guest.write("/sys/module/suspend/parameters/pm_test_delay", "0")
        guest.write("/sys/power/pm_test", "devices")
        script = 'exec >/dev/console 2>&1; sleep 1; "$0" suspend_under_load'
        guest.start(["/busybox/sh", "-c", script, CASES])

        def console():
            return os.pread(guest.machine.console.fileno(), 1 << 20, 0).decode()

        wait_until(lambda: re.search("all is well|not true", console()))
        assert "all is well" in console()


def test_the_temperature_shows_in_hwmon_if_the_board_has_a_sensor(guest):
    files = "/sys/bus/pci/drivers/curvecard/*/hwmon/*"
    show = ["sh", "-c", f"cat {files}/name {files}/temp1_input"]
    assert guest.run(show, check=False).stdout == ""
    guest.fault("sensor")
    guest.unload()
    guest.load()
    assert guest.run(show).stdout.split() == ["curvecard", "26850"]
    guest.fault("recover")
    assert "No data" in guest.run(show, check=False).stderr
