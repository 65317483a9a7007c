"""Says which unit each net of a netlist belongs to."""

import re
from collections import defaultdict

from hw.flow.gates.netlist import Lut, Memory, Multiplier, Netlist
from hw.flow.gates.yosys import Cell, Design

CONTROL = "control"
# By the first pattern that a register's file, or else its name, has.
_PATTERNS = {
    "binary multiplier": r"cc_digit_product|cc_multiplier|g_binary\.u_multiplier",
    "prime multiplier": r"cc_prime_(acc|mul|ope|red|sch)|cc_limb_acc|_product\.sv"
    r"|cc_optional|cc_fifo|u_units\.u_multiplier",
    "prime adder": r"_adder",
    "table": r"_table",
    "divider": r"_divider",
    "buses and ALU": r"_buses|_alu|_reports|u_datapath\.result_q",
}
UNITS = (*_PATTERNS, CONTROL)


def _origin(design: Design, register: Cell) -> str:
    """One that was an array has no file, and cc_datapath has both data and control."""
    file: str = register["attributes"].get("src", "").partition(":")[0]
    if file.endswith(".sv") and not file.endswith("/cc_datapath.sv"):
        return file
    return design.name_of(design.nets(register, "output")[0])


def units_of_nets(design: Design, netlist: Netlist) -> dict[int, str]:
    """A register or a memory goes by its source. Synthesis keeps no names for the logic, which goes
    with the registers that it feeds: with the first of their units, in the order of `UNITS`."""

    def unit(name: str) -> int:
        return UNITS.index(next((u for u, p in _PATTERNS.items() if re.search(p, name)), CONTROL))

    owners: dict[int, int] = {}
    feeds: dict[int, int] = defaultdict(lambda: UNITS.index(CONTROL))
    for name, cell in design.cells.items():
        outputs = design.nets(cell, "output")
        if cell["type"] in ("TRELLIS_FF", "TRELLIS_DPR16X4", "DP16KD"):
            own = unit(_origin(design, cell) if cell["type"] == "TRELLIS_FF" else name)
            owners |= dict.fromkeys(outputs, own)
            for net in design.nets(cell, "input"):
                feeds[net] = min(feeds[net], own)

    for gate in reversed(netlist.in_order()):
        if isinstance(gate, Lut):
            inputs, outputs = [*gate.inputs], [gate.output]
        elif isinstance(gate, Multiplier):
            inputs, outputs = [*gate.a, *gate.b], [*gate.product]
        if not isinstance(gate, Memory):
            own = min(feeds[net] for net in outputs)
            # The other nets are the simulator's own, or lie inside a cell.
            owners |= {net: own for net in outputs if net <= design.last_net}
            for net in inputs:
                feeds[net] = min(feeds[net], own)
    return {net: UNITS[index] for net, index in owners.items()}
