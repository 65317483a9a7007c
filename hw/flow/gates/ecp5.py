"""The ECP5's carry cell and block RAM as gates, after Yosys's models of them."""

from collections.abc import Callable, Sequence
from functools import cache

from hw.flow.gates.netlist import ONE, ZERO, Memory, Netlist, NetlistError, Port

BYTE_BITS = 9
_PORT_BITS = 18
_LOWEST_ADDRESS_BIT = {1: 0, 2: 1, 4: 2, 9: 3, 18: 4, 36: 5}
_ADDRESS_BITS = 14


@cache
def carry_tables(init: int, injects: bool) -> tuple[int, int]:
    """The sum and the carry of half a CCU2C, from A, B, C, D and the carry in."""
    total = carry = 0
    for row in range(32):
        propagates, generates, carry_in = init >> row % 16 & 1, init >> row % 4 & 1, row >> 4
        total |= (propagates ^ (carry_in and not injects)) << row
        carry |= (carry_in if propagates else generates and not injects) << row
    return total, carry


def add_block_ram(
    netlist: Netlist,
    pin: Callable[[str], int],
    widths: tuple[int, int],
    contents: Sequence[int] = (),
) -> None:
    """A DP16KD without output registers, of which only one port writes. `pin` gives a port's net,
    and CEA and CEB include the chip selects. `contents` has bytes of nine bits."""
    clocked = {
        side: bits for side, bits in zip("AB", widths, strict=True) if pin(f"CLK{side}") > ONE
    }
    if len({*clocked.values()}) != 1:
        raise NetlistError("a block RAM has no clock, or ports of two widths")
    width = max(clocked.values())
    # At 36 bits, A only writes and B only reads, each with the data pins of both. WEA is not used.
    sides = "AB" if width > _PORT_BITS else ""
    writes = {side: int(side == "A") if sides else pin(f"WE{side}") for side in clocked}
    writers = [side for side in clocked if writes[side] != ZERO]
    if len(writers) > 1:
        raise NetlistError("both ports of a block RAM write")
    writer = (writers or [*clocked])[0]
    lanes = max(width // BYTE_BITS, 1)

    def address(side: str) -> list[int]:
        return [pin(f"AD{side}{i}") for i in range(_LOWEST_ADDRESS_BIT[width], _ADDRESS_BITS)]

    def data(name: str, side: str, lane: int) -> list[int]:
        places = range(lane * BYTE_BITS, lane * BYTE_BITS + min(width, BYTE_BITS))
        return [pin(f"{name}{(sides or side)[i // _PORT_BITS]}{i % _PORT_BITS}") for i in places]

    for lane in range(lanes):
        byte_enable = pin(f"AD{writer}{lane}") if lanes > 1 else ONE
        enable = netlist.conjunction(pin(f"CE{writer}"), writes[writer], byte_enable)
        write = Port(pin(f"CLK{writer}"), enable, address(writer), data("DI", writer, lane))
        for side in "B" if sides else clocked:
            clock, enable, reset = (pin(name + side) for name in ("CLK", "CE", "RST"))
            read = Port(clock, enable, address(side), data("DO", side, lane), reset)
            netlist.memories.append(Memory(write, read, _words(contents, width)[lane::lanes]))


def _words(contents: Sequence[int], width: int) -> Sequence[int]:
    """A narrow port does not see a byte's ninth bit."""
    if width >= BYTE_BITS or not any(contents):
        return contents
    return [byte >> at & (1 << width) - 1 for byte in contents for at in range(0, 8, width)]
