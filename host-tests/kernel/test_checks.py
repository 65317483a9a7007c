"""The checks that end a run find the bugs of faulty/faulty.c, in a guest of their own."""

from pathlib import Path

import pytest

from curvecard import paths
from curvecard_abi import PCIE
from tools.guest import health
from tools.guest.guest import SERIES, boot
from tools.guest.machine import DEBUG, QUARANTINE, GuestError, built

pytestmark = pytest.mark.long


def commit(guest, bug):
    module = built(paths.BUILD / f"qemu/faulty/{guest.series}/faulty.ko")
    guest.run(["/busybox/insmod", module, f"bug={bug}"])
    guest.run(["/busybox/rmmod", "faulty"])


@pytest.mark.parametrize("series", SERIES)
def test_each_check_can_fail(series):
    with boot(series) as guest:
        check = health.LeakCheck(guest)

        commit(guest, "warning")
        health.validate_slabs(guest)
        assert guest.take_complaints() == ["faulty: a warning"]
        assert check.leaks() == []

        commit(guest, "kmalloc")
        (leak,) = check.leaks()
        assert "do_one_initcall" in leak
        commit(guest, "vmalloc")
        assert any("pages=1 vmalloc" in leak for leak in check.leaks())

        commit(guest, "overrun")
        assert guest.take_complaints() == []
        health.validate_slabs(guest)
        assert any("Redzone overwritten" in line for line in guest.take_complaints())

        with pytest.raises(GuestError, match="did not answer within 1 seconds"):
            guest.machine.call("wait", guest.start("sleep 600").pid, 600, seconds=1)
        assert guest.machine.qemu.poll() is not None


def test_each_sanitizer_and_the_iommu_can_fail():
    with boot(DEBUG) as guest:
        assert guest.run(["nproc"]).stdout == "4\n"
        assert str(QUARANTINE) in Path(f"/proc/{guest.machine.qemu.pid}/maps").read_text()
        assert health.sanitizers_are_on(guest)
        for bug, report in {
            "locks": "possible circular locking dependency",
            "freed": "KASAN: slab-use-after-free",
            "dma": "frees DMA memory with different size",
        }.items():
            commit(guest, bug)
            assert any(report in line for line in guest.take_complaints())
        assert not health.sanitizers_are_on(guest)

        # The rings are at address 0, which nothing has mapped for the card.
        guest.run("setpci -d ::1080 COMMAND=6")
        bar = int(guest.read(f"{guest.card}/resource").split()[0], 16)
        settings = dict.fromkeys(["job_ring_order", "result_ring_order"], PCIE["ring_order_min"])
        settings |= {"command": PCIE.enums["command"]["start"], "doorbell": 1}
        with pytest.raises(GuestError, match="the IOMMU does not let the card read 0x0"):
            for name, value in settings.items():
                guest.run(["/busybox/devmem", bar + PCIE.registers[name].offset, "32", value])
            guest.run("sleep 5")
