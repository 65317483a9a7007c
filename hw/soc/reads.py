"""Follows each read from its request to its last completion or its time-out."""

from litex.gen import LiteXModule
from litex.soc.interconnect.stream import Endpoint
from migen import Array, Cat, If, Signal

from hw.soc.streams import (
    BEAT_BITS,
    BEAT_BYTES,
    BEAT_WORDS,
    LINE_BITS,
    REQUESTS,
    SLOT_BITS,
    SLOTS,
    Value,
    moves,
)


class Reads(LiteXModule):
    """Requests pass through `sink` with a slot for a tag. Data comes out in any order.

    A read times out after one to two times `timeout_cycles`. Its completion may still come, so
    the next `clear` moves to the other half of the tags.
    """

    def __init__(self, requests: Endpoint, completions: Endpoint, timeout_cycles: int) -> None:
        self.sink = Endpoint(REQUESTS)
        self.clear = Signal()

        self.pending = Signal(SLOTS)
        self.stray = Signal()
        self.errors = {
            name: Signal(name=name)
            for name in ("read_timeout", "read_refused", "read_poisoned", "read_malformed")
        }

        # A beat of data. `finished` says that its read is whole, and that no read has failed.
        self.arrived = Signal()
        self.finished = Signal()
        self.slot = Signal(SLOT_BITS)
        self.beat = Signal(LINE_BITS)
        self.data = Signal(BEAT_BITS, reset_less=True)

        self._epoch = Signal()
        self._next_beat = Array(Signal(LINE_BITS) for _ in range(SLOTS))
        self._beats_left = Array(Signal(LINE_BITS + 1) for _ in range(SLOTS))
        opened = self._send(requests)
        closed = self._receive(completions)
        expired = self._time(timeout_cycles)
        self.sync += self.pending.eq(self.pending & ~closed & ~expired | opened)

    def _send(self, requests: Endpoint) -> Value:
        sink = self.sink
        slot = sink.tag[:SLOT_BITS]
        is_read = moves(sink) & ~sink.write
        self.comb += [sink.connect(requests, omit={"tag"}), requests.tag.eq(Cat(slot, self._epoch))]
        self.sync += If(
            is_read,
            self._next_beat[slot].eq(sink.address >> (BEAT_BYTES.bit_length() - 1)),
            self._beats_left[slot].eq(sink.beats),
        )
        return _one_hot(slot, is_read)

    def _receive(self, completion: Endpoint) -> Value:
        slot = completion.tag[:SLOT_BITS]
        beat, left = Signal(LINE_BITS), Signal(LINE_BITS + 1)
        awaited, fits, takes, taking, spoiled = (Signal() for _ in range(5))
        starts = completion.valid & completion.first
        answers = starts & awaited
        self.comb += [
            beat.eq(self._next_beat[slot]),
            left.eq(self._beats_left[slot]),
            awaited.eq(
                (completion.tag[SLOT_BITS:] == self._epoch) & (self.pending & _one_hot(slot) != 0)
            ),
            fits.eq(
                (completion.bytes_left == left * BEAT_BYTES)
                & (completion.low_address == beat * BEAT_BYTES)
                & (completion.words != 0)
                & (completion.words & (BEAT_WORDS - 1) == 0)
                & (completion.words <= left * BEAT_WORDS)
            ),
            If(completion.first, takes.eq(fits & ~completion.refused)).Else(takes.eq(taking)),
        ]
        arrives = completion.valid & awaited & takes
        self.sync += [
            If(starts, taking.eq(arrives)),
            If(arrives, self._next_beat[slot].eq(beat + 1), self._beats_left[slot].eq(left - 1)),
            self.stray.eq(starts & ~awaited),
            self.errors["read_refused"].eq(answers & completion.refused),
            self.errors["read_poisoned"].eq(answers & completion.poisoned),
            self.errors["read_malformed"].eq(answers & ~completion.refused & ~fits),
            self.arrived.eq(arrives),
            self.slot.eq(slot),
            self.beat.eq(beat),
            self.data.eq(completion.data),
        ]

        whole = Signal()
        failing = Cat(*self.errors.values()) != 0
        self.sync += [
            whole.eq(arrives & (left == 1)),
            spoiled.eq((spoiled | failing) & ~self.clear),
        ]
        self.comb += self.finished.eq(whole & ~spoiled & ~failing)
        # A refusal ends its read, whatever byte count it gives.
        return _one_hot(slot, arrives & (left == 1) | answers & completion.refused)

    def _time(self, cycles: int) -> Value:
        timer = Signal(max=cycles)
        old, expired = Signal(SLOTS), Signal(SLOTS)
        lost = Signal()
        self.comb += If(timer == 0, expired.eq(self.pending & old))
        self.sync += [
            timer.eq(timer - 1),
            old.eq(old & self.pending),
            If(timer == 0, timer.eq(cycles - 1), old.eq(self.pending)),
            self.errors["read_timeout"].eq(expired != 0),
            If(self.clear, self._epoch.eq(self._epoch ^ lost), lost.eq(0)),
            If(expired != 0, lost.eq(1)),
        ]
        return expired


def _one_hot(slot: Value, enable: Value = 1) -> Value:
    return Cat((slot == each) & enable for each in range(SLOTS))
