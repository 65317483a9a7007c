"""Reads the job ring a line at a time, and hands its beats on in order."""

from litex.gen import LiteXModule
from litex.soc.interconnect.stream import Endpoint, SyncFIFO
from migen import READ_FIRST, Array, Cat, If, Memory, Mux, Signal

from hw.soc.reads import Reads
from hw.soc.ring import Ring, distance
from hw.soc.streams import (
    BEAT_BITS,
    BEATS,
    FENCE_SLOT,
    LINE_BEATS,
    LINE_BITS,
    POSITION_BITS,
    REQUESTS,
    SLOT_BITS,
    SLOTS,
    Value,
    moves,
)


def _after(slot: Signal) -> Value:
    return Mux(slot == FENCE_SLOT - 1, 0, slot + 1)


class Fetcher(LiteXModule):
    def __init__(self, ring: Ring, head: Signal, reads: Reads, enable: Value) -> None:
        self.requests = Endpoint(REQUESTS)
        self.source = Endpoint(BEATS)
        self.tail = Signal(POSITION_BITS)

        # An entry for each slot in use, oldest first.
        self.lines = SyncFIFO([("last_beat", LINE_BITS)], FENCE_SLOT)
        self._request(ring, head, enable)
        self._deliver(reads, enable)

    def _request(self, ring: Ring, head: Signal, enable: Value) -> None:
        request, line = self.requests, self.lines.sink
        position = Signal(POSITION_BITS)
        room = Signal(LINE_BITS + 1)
        wanted = distance(position, head)
        self.comb += [
            room.eq(LINE_BEATS - position[:LINE_BITS]),
            request.last.eq(1),
            line.valid.eq(moves(request)),
            line.last_beat.eq(position + request.beats - 1),
        ]
        self.sync += If(
            ~request.valid,
            request.valid.eq(enable & (position != head) & line.ready),
            request.address.eq(ring.address(position)),
            request.beats.eq(Mux(wanted < room, wanted, room)),
        ).Elif(
            request.ready,
            request.valid.eq(0),
            request.tag.eq(_after(request.tag)),
            position.eq(position + request.beats),
        )

    def _deliver(self, reads: Reads, enable: Value) -> None:
        source, line = self.source, self.lines.source
        buffer = Memory(BEAT_BITS, SLOTS * LINE_BEATS)
        store = buffer.get_port(write_capable=True)
        # In the default mode, a beat that waits at the port would change when its slot refills.
        load = buffer.get_port(has_re=True, mode=READ_FIRST)
        self.specials += buffer, store, load

        # Only a slot that its own read has filled is handed on, so old contents never are.
        filled = Array(Signal() for _ in range(SLOTS))
        slot = Signal(SLOT_BITS)
        beat = self.tail[:LINE_BITS]
        self.comb += [
            store.we.eq(reads.arrived),
            store.adr.eq(Cat(reads.beat, reads.slot)),
            store.dat_w.eq(reads.data),
            load.re.eq(enable & filled[slot] & (~source.valid | source.ready)),
            load.adr.eq(Cat(beat, slot)),
            source.data.eq(load.dat_r),
            line.ready.eq(load.re & (beat == line.last_beat)),
        ]
        self.sync += [
            If(reads.finished, filled[reads.slot].eq(1)),
            If(source.ready, source.valid.eq(0)),
            If(load.re, source.valid.eq(1), self.tail.eq(self.tail + 1)),
            If(line.ready, filled[slot].eq(0), slot.eq(_after(slot))),
        ]
