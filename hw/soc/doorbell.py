"""Takes the host's two ring positions from the doorbell, unless they are impossible."""

from litex.gen import LiteXModule
from migen import If, Signal

from hw.soc.ring import Ring, distance
from hw.soc.streams import POSITION_BITS, Value


class Doorbell(LiteXModule):
    def __init__(self, value: Signal, rung: Value, job_ring: Ring) -> None:
        self.job_tail = Signal(POSITION_BITS)
        self.result_head = Signal(POSITION_BITS)

        self.job_head = Signal(POSITION_BITS)
        self.result_tail = Signal(POSITION_BITS)
        self.error = Signal()

        head, tail = value[:POSITION_BITS], value[POSITION_BITS:]
        queued = distance(self.job_tail, head)
        possible = (
            (queued >= distance(self.job_tail, self.job_head))
            & (queued <= job_ring.beats)
            & (distance(self.result_tail, tail) <= distance(self.result_tail, self.result_head))
        )
        self.sync += [
            If(rung & possible, self.job_head.eq(head), self.result_tail.eq(tail)),
            self.error.eq(rung & ~possible),
        ]
