"""Faults on the link. Each must be reported, give no wrong result, and be gone after a reset."""

from cocotbext.pcie.core.tlp import CplStatus, Tlp, TlpType

from soc.core import cycles
from soc.host import case, error_names, running_host

FENCE_TAG = 15


def changed(tlp, **fields):
    copy = Tlp(tlp)
    for name, value in fields.items():
        setattr(copy, name, value)
    return copy


def inverted(tlp, **fields):
    return changed(tlp, data=bytearray(byte ^ 0xFF for byte in tlp.data), **fields)


def refusal(tlp, status, byte_count):
    fields = {"status": status, "byte_count": byte_count, "length": 0, "data": bytearray()}
    return changed(tlp, fmt_type=TlpType.CPL, **fields)


def tamper_once(host, replace, tag=3):
    """Replaces the next completion with that tag."""
    honest = host.core.tamper

    def tamper(completion):
        if completion.tag % 16 != tag:
            return [completion]
        host.core.tamper = honest
        return replace(completion)

    host.core.tamper = tamper


async def fail(host, replace, error, tag=3):
    tamper_once(host, replace, tag)
    host.queue_echoes(6, inputs=2)
    await host.serve()
    while not host.status["errors"]:
        await host.interrupt()
    assert error_names(host.status["errors"]) == {error}
    assert await host.state() == "failed"


async def recover(host):
    await host.start()
    host.queue_echoes(2)
    await host.finish()


@case
async def a_completion_is_lost(dut):
    host = await running_host(dut)
    await fail(host, lambda _: [], "read_timeout")
    assert len(host.expected) == 4  # The first two jobs lie before the hole.
    await recover(host)


@case
async def half_of_a_completion_is_lost(dut):
    host = await running_host(dut)
    half = lambda tlp: [changed(tlp, length=16, data=tlp.data[:64])]  # noqa: E731
    await fail(host, half, "read_timeout")
    await recover(host)


@case
async def the_read_before_an_interrupt_is_lost(dut):
    host = await running_host(dut)
    await fail(host, lambda _: [], "read_timeout", FENCE_TAG)
    await recover(host)


@case
async def a_completion_is_poisoned(dut):
    host = await running_host(dut)
    for split in False, True:
        host.root.split_on_all_rcb = split
        await fail(host, lambda tlp: [inverted(tlp, ep=True)], "read_poisoned")
        await host.start()
    await host.finish()


@case
async def a_read_is_refused(dut):
    host = await running_host(dut)
    for status, byte_count in (CplStatus.UR, 0), (CplStatus.UR, 128), (CplStatus.CA, 4):
        await fail(host, lambda t, s=status, n=byte_count: [refusal(t, s, n)], "read_refused")
        await host.start()
    await host.finish()


@case
async def the_job_ring_is_not_mapped(dut):
    host = await running_host(dut)
    host.jobs.address += 1 << 40
    await host.start()
    host.queue_echoes(3)
    assert await host.serve() == []
    assert await host.errors() == {"read_refused"}
    host.jobs.address -= 1 << 40
    await recover(host)


@case
async def a_completion_does_not_fit_its_read(dut):
    host = await running_host(dut)
    for fields in (
        {"byte_count": 256},
        {"lower_address": 64},
        {"length": 1, "data": bytearray(4)},
        {"length": 64, "data": bytearray(256)},
        {"fmt_type": TlpType.CPL, "data": bytearray()},
    ):
        await fail(host, lambda tlp, f=fields: [inverted(changed(tlp, **f)), tlp], "read_malformed")
        await host.start()
    await host.finish()


@case
async def stray_completions_are_dropped(dut):
    host = await running_host(dut)
    strays = []

    def surround(tlp):
        before = [inverted(tlp, tag=tlp.tag + offset) for offset in (16, 32, 224)]
        after = [inverted(tlp), refusal(tlp, CplStatus.UR, 128)]
        strays.extend(before + after)
        return [*before, tlp, *after]

    host.core.tamper = surround
    host.queue_echoes(6)
    await host.finish()
    await cycles(100)
    assert await host.read("stray_count") == len(strays)


@case
async def a_completion_comes_after_its_time_out_and_a_reset(dut):
    host = await running_host(dut)
    late = []
    await fail(host, lambda tlp: late.append(inverted(tlp)) or [], "read_timeout")
    await host.start()
    tamper_once(host, lambda tlp: [*late, tlp])  # Same slot, same address, same size.
    await host.finish()
    assert await host.read("stray_count") == 1


@case
async def a_reset_waits_for_slow_completions(dut):
    host = await running_host(dut)
    host.core.read_cycles = lambda: 0 if host.requests[-1].tag == FENCE_TAG else 900
    host.queue_echoes(6)
    await host.ring()
    await cycles(60)
    await host.command("reset")
    await cycles(500)
    assert await host.state() == "resetting"

    host.core.read_cycles = lambda: 0
    host.expected.clear()  # A result for any of those jobs now fails the case.
    await recover(host)
    assert await host.read("stray_count") == 0


@case
async def a_reset_at_any_moment_leaves_nothing_behind(dut):
    host = await running_host(dut)
    host.core.queue_cycles, host.core.stall_chance = 30, 0.3
    for moment in range(330, 620, 41):
        host.queue_echoes(10)
        await host.ring()
        await cycles(moment)
        host.expected.clear()
        await host.start()
    host.queue_echoes(6)
    await host.finish()
    assert await host.read("job_count") > await host.read("result_count") > 6


@case
async def a_reset_waits_for_writes_queued_in_the_core(dut):
    host = await running_host(dut, order=9)
    await host.write("report_results", 1000)
    host.queue_echoes(16, inputs=2)
    await host.ring()
    while not any(tlp.is_posted() for tlp in host.requests):
        await cycles(1)
    await cycles(100)  # The last read is over, and results are still to come.
    host.core.queue_cycles = 300
    await cycles(60)
    await host.reset()  # From here on, a write that lands fails the case.
    await cycles(400)
    assert host.requests[-1].address == host.status_address and host.requests[-2].is_posted()


@case
async def bus_mastering_is_turned_off(dut):
    host = await running_host(dut)
    host.queue_echoes(20)
    await host.ring()
    await host.interrupt()
    await host.device.clear_master()
    assert (await host.state(), await host.errors()) == ("failed", {"bus_master"})

    requests = len(host.requests)
    await host.device.set_master()
    await host.ring()
    await cycles(300)
    assert len(host.requests) == requests
    host.collect()
    await recover(host)


@case
async def the_link_is_reset_under_load(dut):
    host = await running_host(dut)
    host.queue_echoes(20)
    await host.ring()
    await host.interrupt()
    await host.core.reset_link()
    await cycles(100)
    assert await host.state() == "stopped"
    host.collect()
    await recover(host)
