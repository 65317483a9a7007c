"""Writes results to their ring, in bursts that end with a line or a record."""

from litex.gen import LiteXModule
from litex.soc.interconnect.stream import Endpoint, SyncFIFO
from migen import If, Signal

from hw.soc.ring import Ring, distance
from hw.soc.streams import BEATS, LINE_BEATS, LINE_BITS, POSITION_BITS, REQUESTS, Value, ends, moves


class Writer(LiteXModule):
    def __init__(self, sink: Endpoint, ring: Ring, tail: Signal, enable: Value) -> None:
        self.requests = Endpoint(REQUESTS)
        self.head = Signal(POSITION_BITS)
        self.wrote_result = Signal()
        self.full = Signal()

        # A burst starts only once all of it is here, since a packet cannot wait for the engines.
        self.beats = SyncFIFO(BEATS, 2 * LINE_BEATS)
        self.bursts = SyncFIFO([("beats", LINE_BITS + 1)], 4)
        self._collect(sink, ring, tail)
        self._send(ring, enable)

    def _collect(self, sink: Endpoint, ring: Ring, tail: Signal) -> None:
        beat, burst = self.beats.sink, self.bursts.sink
        position = Signal(POSITION_BITS)
        collected = Signal(LINE_BITS)
        self.comb += [
            self.full.eq(distance(tail, position) == ring.beats),
            sink.ready.eq(beat.ready & burst.ready & ~self.full),
            beat.valid.eq(moves(sink)),
            beat.data.eq(sink.data),
            beat.last.eq(sink.last | (position[:LINE_BITS] == LINE_BEATS - 1)),
            burst.valid.eq(beat.valid & beat.last),
            burst.beats.eq(collected + 1),
            burst.last.eq(sink.last),
        ]
        self.sync += [
            If(beat.valid, position.eq(position + 1), collected.eq(collected + 1)),
            If(burst.valid, collected.eq(0)),
        ]

    def _send(self, ring: Ring, enable: Value) -> None:
        request, beat, burst = self.requests, self.beats.source, self.bursts.source
        position = Signal(POSITION_BITS)
        self.comb += [
            request.write.eq(1),
            request.beats.eq(burst.beats),
            request.data.eq(beat.data),
            request.last.eq(beat.last),
            beat.ready.eq(moves(request)),
            burst.ready.eq(ends(request)),
            self.wrote_result.eq(burst.ready & burst.last),
        ]
        self.sync += [
            If(
                ~request.valid,
                request.valid.eq(enable & burst.valid),
                request.address.eq(ring.address(position)),
            ),
            If(burst.ready, request.valid.eq(0), position.eq(position + burst.beats)),
            If(self.wrote_result, self.head.eq(position + burst.beats)),
        ]
