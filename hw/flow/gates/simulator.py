"""Runs a netlist, through simulator.cpp. Times are in femtoseconds."""

import ctypes
import weakref
from collections.abc import Mapping, Sequence
from ctypes import POINTER, c_int, c_int64, c_uint32, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from hw.flow.gates.netlist import ONE, ZERO, Lut, Memory, Multiplier, Netlist, NetlistError, Port

LIBRARY = Path(__file__).parents[3] / "build/gates/simulator.so"
MICROSECOND = 1_000_000_000

_LUT, _MULTIPLIER, _READ, _FLIP_FLOP, _CLOCKED_READ, _WRITE = range(6)
_NO_CLOCK = -1
_WORD_BITS = 64


class Clock(NamedTuple):
    period: int
    first_edge: int


@cache
def _library() -> ctypes.CDLL:
    library, nets = ctypes.CDLL(str(LIBRARY)), (POINTER(c_int), c_int)
    signatures: dict[str, tuple[Any, ...]] = {
        "new": (c_void_p, c_int),
        "free": (None, c_void_p),
        "add_clock": (None, c_void_p, c_int64, c_int64),
        "add": (None, c_void_p, c_int, c_int, c_uint32, c_int, *nets),
        "add_block": (c_int, c_void_p, *nets, c_int, *nets),
        "start": (None, c_void_p),
        "run": (None, c_void_p, c_int64),
        "write": (None, c_void_p, *nets, c_uint64),
        "read": (c_uint64, c_void_p, *nets),
        "toggles": (POINTER(c_uint32), c_void_p),
    }
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, f"gates_{name}")
        function.restype, function.argtypes = result, arguments
    return library


def _array(numbers: Sequence[int]) -> tuple[Any, int]:
    return (c_int * len(numbers))(*numbers), len(numbers)


class Simulator:
    """Index it by the name of a port. An input starts at zero."""

    def __init__(self, netlist: Netlist, clocks: Mapping[str, Clock]) -> None:
        netlist.require_drivers()
        self._library = library = _library()
        self._handle = library.gates_new(netlist.nets)
        weakref.finalize(self, library.gates_free, self._handle)
        self._nets = netlist.nets
        self.now = 0
        self._ports = {
            name: [_array(nets[at : at + _WORD_BITS]) for at in range(0, len(nets), _WORD_BITS)]
            for name, nets in (netlist.inputs | netlist.outputs).items()
        }

        never = Clock(1 << 62, 1 << 62)
        self._clocks = {ZERO: 0, ONE: 0}
        library.gates_add_clock(self._handle, *never)
        for number, (name, clock) in enumerate(clocks.items(), 1):
            self._clocks[netlist.inputs[name][0]] = number
            library.gates_add_clock(self._handle, *clock)

        for gate in netlist.in_order():
            if isinstance(gate, Lut):
                self._add(_LUT, None, gate.table, gate.output, gate.inputs)
            elif isinstance(gate, Multiplier):
                block = library.gates_add_block(self._handle, *_array(gate.product), 0, *_array([]))
                self._add(_MULTIPLIER, None, block, 0, [*gate.a, *gate.b])
            else:
                self._add_memory(gate)
        for memory in netlist.memories:
            if memory.read.clock is not None:
                self._add_memory(memory)
        for each in netlist.flip_flops:
            inputs = each.enable, each.reset, each.data
            self._add(_FLIP_FLOP, each.clock, each.reset_value, each.output, inputs)
        library.gates_start(self._handle)

    def _add(
        self, kind: int, clock: int | None, table: int, net: int, inputs: Sequence[int]
    ) -> None:
        if clock is not None and clock not in self._clocks:
            raise NetlistError("a register's clock comes from none of the design's clocks")
        number = _NO_CLOCK if clock is None else self._clocks[clock]
        self._library.gates_add(self._handle, kind, number, table, net, *_array(inputs))

    def _add_memory(self, memory: Memory) -> None:
        def controls(port: Port) -> list[int]:
            return [port.enable, port.reset, *port.address]

        write, read, words = memory
        shape = *_array(read.data), len(read.address), *_array(words if any(words) else [])
        block = self._library.gates_add_block(self._handle, *shape)
        self._add(
            _READ if read.clock is None else _CLOCKED_READ, read.clock, block, 0, controls(read)
        )
        self._add(_WRITE, write.clock, block, 0, [*controls(write), *write.data])

    def __getitem__(self, port: str) -> int:
        value = 0
        for word in reversed(self._ports[port]):
            value = value << _WORD_BITS | self._library.gates_read(self._handle, *word)
        return value

    def __setitem__(self, port: str, value: int) -> None:
        for word in self._ports[port]:
            self._library.gates_write(self._handle, *word, value)
            value >>= _WORD_BITS

    def run(self, time: int) -> None:
        self.now += time
        self._library.gates_run(self._handle, time)

    def toggles(self) -> list[int]:
        """For each net, since power-up."""
        return list(self._library.gates_toggles(self._handle)[: self._nets])
