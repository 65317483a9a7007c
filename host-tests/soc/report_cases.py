"""When the card reports, and that an interrupt follows its data."""

from soc.core import cycles, now
from soc.host import case, running_host


@case
async def an_interrupt_waits_for_writes_queued_in_the_core(dut):
    host = await running_host(dut)
    host.core.queue_cycles = 150
    await host.write("report_results", 1)
    host.queue_echoes(20)
    await host.finish()
    assert host.interrupts >= 4


@case
async def a_lone_job_is_reported_at_once(dut):
    host = await running_host(dut)
    await host.write("report_microseconds", 0xFFFF)
    for jobs in 1, 2, 3:
        host.queue_echoes(1)
        await host.finish()
        assert host.interrupts == jobs
    await cycles(200)
    assert await host.read("interrupt_count") == await host.read("doorbell_count") == 3
    assert dut.idle.value


@case
async def a_backlog_is_reported_in_batches(dut):
    host = await running_host(dut, order=9)
    host.queue_echoes(48, inputs=1)
    await host.ring()
    for _ in range(2):
        await host.interrupt()
        assert len(host.collect()) == await host.read("report_results")
    await host.finish()


@case
async def the_timer_ends_a_batch(dut):
    host = await running_host(dut, order=9)
    await host.write("report_results", 1000)
    await host.write("report_microseconds", 2)
    host.queue_echoes(48, inputs=1)
    await host.ring()
    await host.interrupt()
    first = now()
    await host.interrupt()
    assert now() - first >= 2 * 125
    assert 0 < len(host.collect()) < 36
    await host.finish()


@case
async def reports_go_on_without_msi(dut):
    host = await running_host(dut)
    await host.device.msi_set_enable(False)
    for _ in range(2):
        host.queue_echoes(2)
        await host.ring()
        while host.expected:
            await cycles(50)
            host.collect()
    assert await host.read("interrupt_count") == 0
