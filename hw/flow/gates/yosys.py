"""Reads the JSON netlist that Yosys writes."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from hw.flow.gates import ecp5
from hw.flow.gates.netlist import (
    ONE,
    ZERO,
    FlipFlop,
    Memory,
    Multiplier,
    Netlist,
    NetlistError,
    Port,
)

Cell = dict[str, Any]

_FIRST_NET = 3  # Yosys's own numbers start at 2.


def net_of(bit: int | str) -> int:
    return bit + _FIRST_NET - 2 if isinstance(bit, int) else ONE if bit == "1" else ZERO


class Design:
    def __init__(self, path: Path, top: str = "cc_cluster") -> None:
        module = json.loads(path.read_bytes())["modules"][top]
        self.ports: dict[str, Any] = module["ports"]
        self.cells: dict[str, Cell] = {
            name: cell for name, cell in module["cells"].items() if cell["type"] != "$scopeinfo"
        }
        self.wires = {
            name: [*map(net_of, wire["bits"])]
            for name, wire in module["netnames"].items()
            if not name.startswith("$")
        }
        self.last_net = max(net_of(b) for w in module["netnames"].values() for b in w["bits"])
        self._names: dict[int, list[str]] = defaultdict(list)
        for name, nets in self.wires.items():
            for net in nets:
                self._names[net].append(name)

    def name_of(self, net: int) -> str:
        """A net has a name in each module that it passes. A register's own ends in _q or _o."""

        def rank(name: str) -> tuple[bool, bool, int]:
            stem = name.rpartition(".")[2].partition("[")[0]
            return stem.endswith("_q"), stem.endswith("_o"), name.count(".")

        return max(self._names.get(net, [""]), key=rank)

    @staticmethod
    def nets(cell: Cell, direction: str) -> list[int]:
        ports = (port for port, way in cell["port_directions"].items() if way == direction)
        nets = (net_of(bit) for port in ports for bit in cell["connections"][port])
        return [net for net in nets if net > ONE]

    def netlist(self) -> Netlist:
        """Its nets keep their numbers."""
        netlist = Netlist(self.last_net + 1)
        for name, port in self.ports.items():
            ports = netlist.inputs if port["direction"] == "input" else netlist.outputs
            ports[name] = self.wires[name]
        for cell in self.cells.values():
            _add_cell(netlist, cell)
        return netlist


def _add_cell(netlist: Netlist, cell: Cell) -> None:
    settings = {name: value.strip() for name, value in cell["parameters"].items()}
    buses = {port: [*map(net_of, bits)] for port, bits in cell["connections"].items()}

    def pin(port: str) -> int:
        return (buses.get(port) or [netlist.new_net()])[0]

    match cell["type"]:
        case "LUT4":
            netlist.add_lut([*map(pin, "ABCD")], int(settings["INIT"], 2), pin("Z"))
        case "CCU2C":
            carries = pin("CIN"), netlist.new_net(), pin("COUT")
            for half in 0, 1:
                injects = settings[f"INJECT1_{half}"] == "YES"
                total, carry = ecp5.carry_tables(int(settings[f"INIT{half}"], 2), injects)
                inputs = [*(pin(f"{letter}{half}") for letter in "ABCD"), carries[half]]
                netlist.add_lut(inputs, total, pin(f"S{half}"))
                netlist.add_lut(inputs, carry, carries[half + 1])
        case "TRELLIS_FF":
            enable = ONE if settings["CEMUX"] == "1" else pin("CE")
            enable = netlist.inverse(enable) if settings["CEMUX"] == "INV" else enable
            clock, data, reset = map(pin, ("CLK", "DI", "LSR"))
            value = int(settings["REGSET"] == "SET")
            netlist.flip_flops.append(FlipFlop(clock, data, enable, reset, pin("Q"), value))
        case "TRELLIS_DPR16X4":
            write = Port(pin("WCK"), pin("WRE"), buses["WAD"], buses["DI"])
            netlist.memories.append(Memory(write, Port(None, ONE, buses["RAD"], buses["DO"])))
        case "DP16KD":
            a, b = (int(settings[f"DATA_WIDTH_{side}"], 2) for side in "AB")
            ecp5.add_block_ram(netlist, pin, (a, b))
        case "MULT18X18D":
            widths = ("A", 18), ("B", 18), ("P", 36)
            factors = ([pin(f"{name}{i}") for i in range(bits)] for name, bits in widths)
            netlist.multipliers.append(Multiplier(*factors))
        case kind:
            raise NetlistError(f"the simulator does not know a {kind}")
