"""Where a ring is in host memory."""

from litex.gen import LiteXModule
from migen import Cat, Signal

from curvecard_abi import PCIE
from hw.soc.registers import Registers
from hw.soc.streams import BEAT_BYTES, LINE_BYTES, POSITION_BITS, Value


def is_aligned(address: Value) -> Value:
    return address & (LINE_BYTES - 1) == 0


def distance(start: Value, end: Value) -> Value:
    return (end - start)[:POSITION_BITS]


class Ring(LiteXModule):
    def __init__(self, registers: Registers, name: str) -> None:
        order = registers[f"{name}_order"]
        self._base = registers.address(name)
        self._mask = Signal(PCIE["ring_order_max"])
        self.beats = Signal(POSITION_BITS)
        self.is_valid = Signal()

        in_range = (order >= PCIE["ring_order_min"]) & (order <= PCIE["ring_order_max"])
        self.sync += [
            self._mask.eq(Cat(order > bit for bit in range(len(self._mask)))),
            self.beats.eq(Cat(order == bit for bit in range(POSITION_BITS))),
            self.is_valid.eq(in_range & is_aligned(self._base)),
        ]

    def address(self, position: Value) -> Value:
        return self._base + (position & self._mask) * BEAT_BYTES
