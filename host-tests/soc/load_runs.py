"""The card under load: the benchmark's measurements, and a run past the positions' wrap."""

import json
from pathlib import Path

import cocotb

from curvecard_abi import PCIE
from engine.jobs import Target
from reference.named_curves import named_curve
from soc.core import CYCLE_NS, cycles, now
from soc.host import HIGH, running_host
from support import records

BENCHMARK_HOST = {"order": 12, "bases": (HIGH,) * 3, "engine_ns": CYCLE_NS, "link": (2, 4)}
FIGURES = "figures.json"
run = cocotb.test(timeout_time=10, timeout_unit="ms")


def queue_for_stand_in(host, jobs, operands, outputs):
    for _ in range(jobs):
        values = [host.rng.getrandbits(8 * records.BEAT) for _ in range(operands)]
        record = records.job(outputs, 0, values, beats=1, tag=host.rng.getrandbits(64))
        host.queue(record, values[-outputs:])


async def measure(host, microsecond, jobs):
    """From the first doorbell to the interrupt that reports `jobs` results or more."""
    host.core.read_cycles = lambda: microsecond
    await cycles(600)  # The microcode goes in.
    start, done = now(), 0
    while done < jobs:
        await host.ring()
        await host.interrupt()
        await cycles(2 * microsecond)  # The host takes its time.
        done += len(host.collect())
    figures = {"jobs": done, "cycles": now() - start}
    figures |= {name: await host.read(f"{name}_count") for name in ("interrupt", "doorbell")}
    Path(FIGURES).write_text(json.dumps(figures))


async def measure_shell(dut, microsecond):
    host = await running_host(dut, **BENCHMARK_HOST)
    queue_for_stand_in(host, 512, operands=31, outputs=4)
    await measure(host, microsecond, 512)


@run
async def shell_at_125_mhz(dut):
    await measure_shell(dut, 125)


@run
async def shell_at_250_mhz(dut):
    await measure_shell(dut, 250)


@run
async def one_engine(dut):
    host = await running_host(dut, None, **BENCHMARK_HOST)
    target = Target(named_curve("sect233r1"), "named")
    k, point = host.rng.randrange(target.curve.order), target.curve.generator
    product = list(target.curve.multiply(k, point))
    for tag in range(64):
        host.queue(target.job(k, point, tag), product)
    await measure(host, 125, 24)


@run
async def positions_wrap_in_the_largest_rings(dut):
    host = await running_host(dut, order=PCIE["ring_order_max"], engine_ns=CYCLE_NS)
    queue_for_stand_in(host, 270, operands=254, outputs=250)
    await host.finish()
    assert min(host.jobs.head, host.results.head) > 1 << PCIE["doorbell_tail_shift"]
