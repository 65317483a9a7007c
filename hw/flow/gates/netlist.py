"""The four kinds of gate that the simulator knows. A net is a number."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

ZERO, ONE = 0, 1
OPEN = 2  # Nothing drives it.


class NetlistError(Exception):
    pass


class Lut(NamedTuple):
    inputs: tuple[int, ...]
    output: int
    table: int


class Multiplier(NamedTuple):
    a: Sequence[int]
    b: Sequence[int]
    product: Sequence[int]


class FlipFlop(NamedTuple):
    clock: int
    data: int
    enable: int
    reset: int  # Synchronous, and it needs no enable.
    output: int
    reset_value: int  # Also at power-up.


class Port(NamedTuple):
    clock: int | None  # None reads at once.
    enable: int
    address: Sequence[int]
    data: Sequence[int]
    reset: int = ZERO


class Memory(NamedTuple):
    """A clocked read of the word that is being written gives noise."""

    write: Port
    read: Port
    words: Sequence[int] = ()


@dataclass
class Netlist:
    nets: int = OPEN + 1
    luts: list[Lut] = field(default_factory=list)
    multipliers: list[Multiplier] = field(default_factory=list)
    flip_flops: list[FlipFlop] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    inputs: dict[str, list[int]] = field(default_factory=dict)
    outputs: dict[str, list[int]] = field(default_factory=dict)

    def new_net(self) -> int:
        self.nets += 1
        return self.nets - 1

    def add_lut(self, inputs: Sequence[int], table: int, output: int | None = None) -> int:
        """Leaves out the inputs that are constant or do not matter. Returns the output."""
        kept, table = _reduced(tuple(net if net <= ONE else None for net in inputs), table)
        if output is None and not kept:
            return table
        output = self.new_net() if output is None else output
        nets = tuple(inputs[i] for i in kept)
        if OPEN in nets:
            raise NetlistError("a LUT depends on an input that nothing drives")
        self.luts.append(Lut(nets, output, table))
        return output

    def inverse(self, net: int) -> int:
        return self.add_lut([net], 0b01)

    def conjunction(self, *nets: int) -> int:
        return self.add_lut(nets, 1 << (1 << len(nets)) - 1)

    def require_drivers(self) -> None:
        ports = [port for memory in self.memories for port in (memory.write, memory.read)]
        driven = {ZERO, ONE, *(net for nets in self.inputs.values() for net in nets)}
        driven |= {lut.output for lut in self.luts} | {each.output for each in self.flip_flops}
        driven |= {net for each in self.multipliers for net in each.product}
        driven |= {net for memory in self.memories for net in memory.read.data}
        used = {net for lut in self.luts for net in lut.inputs}
        used |= {net for each in self.flip_flops for net in (each.data, each.enable, each.reset)}
        used |= {net for each in self.multipliers for net in (*each.a, *each.b)}
        used |= {
            net for port in ports for net in (port.enable, port.reset, *port.address, *port.data)
        }
        if used.union(*self.outputs.values()) - driven:
            raise NetlistError("a gate or a port has an input that nothing drives")

    def in_order(self) -> list[Lut | Multiplier | Memory]:
        """The gates that have no clock, each after those that feed it."""
        gates: list[tuple[Lut | Multiplier | Memory, Sequence[int], Sequence[int]]] = [
            *((lut, lut.inputs, [lut.output]) for lut in self.luts),
            *((each, [*each.a, *each.b], each.product) for each in self.multipliers),
            *((m, m.read.address, m.read.data) for m in self.memories if m.read.clock is None),
        ]
        drivers = {net: index for index, (_, _, outputs) in enumerate(gates) for net in outputs}
        order = TopologicalSorter(
            {
                i: [drivers[n] for n in inputs if n in drivers]
                for i, (_, inputs, _) in enumerate(gates)
            }
        )
        try:
            return [gates[index][0] for index in order.static_order()]
        except CycleError:
            raise NetlistError("the logic has a loop") from None


@cache
def _reduced(constants: tuple[int | None, ...], table: int) -> tuple[list[int], int]:
    base = sum(value << i for i, value in enumerate(constants) if value)

    def rows(places: list[int]) -> list[int]:
        choices = range(1 << len(places))
        return [base + sum((c >> k & 1) << i for k, i in enumerate(places)) for c in choices]

    free = [i for i, value in enumerate(constants) if value is None]
    kept = [i for i in free if any((table >> r ^ table >> (r ^ 1 << i)) & 1 for r in rows(free))]
    return kept, sum((table >> row & 1) << k for k, row in enumerate(rows(kept)))
