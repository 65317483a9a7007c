"""Marks the first and last beat of each job, from the size in its header."""

from litex.gen import LiteXModule
from litex.soc.interconnect.stream import Endpoint
from migen import If, Mux, Signal

from curvecard_abi import ABI
from hw.soc.streams import BEATS, member, moves


class Framer(LiteXModule):
    def __init__(self, sink: Endpoint) -> None:
        self.source = source = Endpoint(BEATS)

        count = member(ABI.structs["job_header"], "operand_count", sink.data)
        beats = member(ABI.structs["job_header"], "operand_beats", sink.data)
        left = Signal(len(count) + len(beats))
        self.comb += [
            sink.connect(source, omit={"first", "last"}),
            source.first.eq(left == 0),
            source.last.eq(Mux(source.first, (count == 0) | (beats == 0), left == 1)),
        ]
        self.sync += If(moves(source), left.eq(Mux(source.first, count * beats, left - 1)))
