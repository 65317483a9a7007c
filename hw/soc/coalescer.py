"""Decides when the results that have been written are worth an interrupt."""

from litex.gen import LiteXModule
from migen import If, Signal

from hw.soc.registers import Registers


class Coalescer(LiteXModule):
    def __init__(self, registers: Registers, cycles_per_microsecond: int) -> None:
        self.took_job = Signal()
        self.wrote_result = Signal()
        self.jobs_queued = Signal()
        self.results_full = Signal()
        self.reported = Signal()

        self.due = Signal()
        self.idle = Signal()

        most, longest = registers["report_results"], registers["report_microseconds"]
        at_work, waiting = Signal(len(most)), Signal(len(most))
        microseconds = Signal(len(longest))
        cycles = Signal(max=cycles_per_microsecond)

        # Halfway through its last jobs, the card still has work for the time the host needs.
        running_out = ~self.jobs_queued & (waiting >= at_work)
        urgent = (waiting >= most) | (microseconds >= longest) | running_out | self.results_full
        self.comb += self.idle.eq((at_work == 0) & (waiting == 0) & ~self.jobs_queued)
        self.sync += [
            self.due.eq((waiting != 0) & urgent),
            at_work.eq(at_work + self.took_job - self.wrote_result),
            waiting.eq(waiting + self.wrote_result),
            If(self.reported, waiting.eq(self.wrote_result)),
            cycles.eq(cycles + 1),
            If(
                cycles == cycles_per_microsecond - 1,
                cycles.eq(0),
                If(microseconds < longest, microseconds.eq(microseconds + 1)),
            ),
            If(self.reported | (waiting == 0), cycles.eq(0), microseconds.eq(0)),
        ]
