"""Makes the gates that drive the wires that it is asked for, and all those that feed them."""

import re
from collections.abc import Callable
from functools import partial

from hw.flow.decode.configuration import Block, Configuration, DecodeError, Place, Tile
from hw.flow.decode.routing import Routing, Wire, describe
from hw.flow.gates import ecp5
from hw.flow.gates.netlist import (
    ONE,
    OPEN,
    ZERO,
    FlipFlop,
    Memory,
    Multiplier,
    Netlist,
    NetlistError,
    Port,
)

_SLICES = "ABCD"
_CARRIES = {f"FCO{name}_SLICE": 2 * i + 1 for i, name in enumerate(["A", "B", "C", ""])}
_CARRIES_IN = "FCI_SLICE", "FCIB_SLICE", "FCIC_SLICE", "FCID_SLICE"
# The simulation drives these cells' outputs.
_OUTSIDE = re.compile(r".*_(PIO|PLL|DCU|CLKDIV\d)")
# Slice C's inputs that write each LUT of distributed RAM.
_RAM_DATA = "CADB"


class Decoder:
    def __init__(self, configuration: Configuration) -> None:
        self.netlist = Netlist()
        self.routing = Routing(configuration)
        self.outside: dict[Wire, int] = {}
        self._configuration = configuration
        self._nets: dict[Wire, int] = {}
        self._blocks: set[Wire] = set()
        self._unbuilt: list[tuple[Wire, Callable[[], None]]] = []

    def decode(self, wire: Wire) -> int:
        net = self._net(wire)
        while self._unbuilt:
            output, build = self._unbuilt.pop()
            try:
                build()
            except (DecodeError, NetlistError) as error:
                raise DecodeError(f"{describe(output)}: {error}") from None
        return net

    def _net(self, wire: Wire) -> int:
        driver = self.routing.driver(wire)
        if driver not in self._nets:
            self._nets[driver] = self._new_net(driver)
        return self._nets[driver]

    def _new_net(self, wire: Wire) -> int:
        place, name = wire[:2], wire[2]
        build: Callable[[int], None]
        if wire in self.routing.ties:
            return self.routing.ties[wire]
        if match := re.fullmatch(r"([FQ])(\d)_SLICE", name):
            slot = int(match[2])
            if match[1] == "F" and (constant := self._constant(place, slot)) is not None:
                return constant
            build = partial(self._lut if match[1] == "F" else self._flip_flop, place, slot)
        elif name in _CARRIES:
            build = partial(self._carry, place, _CARRIES[name])
        elif name.endswith(("_EBR", "_MULT18")) and name.startswith(("JDO", "JP")):
            if (block := (*place, name.rpartition("_")[2])) not in self._blocks:
                self._blocks.add(block)
                add = self._block_ram if name.endswith("_EBR") else self._multiplier
                self._unbuilt.append((wire, partial(add, place)))
            return self.netlist.new_net()
        elif _OUTSIDE.fullmatch(name):
            return self.outside.setdefault(wire, self.netlist.new_net())
        else:
            # The inputs of a hard block are pulled up.
            return ONE if re.fullmatch(r"J([A-D]|CE|CLK|LSR)\d", name) else OPEN
        net = self.netlist.new_net()
        self._unbuilt.append((wire, partial(build, net)))
        return net

    def _slice(self, place: Place, slot: int) -> tuple[Tile, Callable[[str], str]]:
        (tile,) = (each for each in self._configuration.tiles[place] if each.type_name == "PLC2")
        return tile, lambda name: tile[f"SLICE{_SLICES[slot // 2]}.{name.format(slot % 2)}"]

    def _constant(self, place: Place, slot: int) -> int | None:
        _, setting = self._slice(place, slot)
        values = {*setting("K{}.INIT")}
        return int(values.pop()) if len(values) == 1 and setting("MODE") == "LOGIC" else None

    def _input(self, place: Place, slot: int, pin: str) -> int:
        _, setting = self._slice(place, slot)
        return ONE if setting(pin + "{}MUX") == "1" else self._net((*place, f"{pin}{slot}"))

    def _inputs(self, place: Place, slot: int) -> list[int]:
        return [self._input(place, slot, pin) for pin in "ABCD"]

    def _lut(self, place: Place, slot: int, output: int) -> None:
        tile, setting = self._slice(place, slot)
        init, mode = int(setting("K{}.INIT"), 2), setting("MODE")
        if mode == "CCU2":
            self._half_adder(place, slot, 0, output)
        elif mode == "LOGIC" and tile.arcs.get(f"F{slot}", f"F{slot}_SLICE") == f"F{slot}_SLICE":
            self.netlist.add_lut(self._inputs(place, slot), init, output)
        elif mode == "DPRAM" and (tile["SLICEC.MODE"], tile["SLICEA.WREMUX"]) == ("RAMW", "WRE"):
            clock, enable = self._clock(place, "CLK1"), self._net((*place, "LSR1"))
            data = self._input(place, 5, _RAM_DATA[slot])
            write = Port(clock, enable, self._inputs(place, 4), [data])
            read = Port(None, ONE, self._inputs(place, slot), [output])
            self.netlist.memories.append(
                Memory(write, read, [init >> row & 1 for row in range(16)])
            )
        else:
            raise DecodeError(f"a LUT in mode {mode} is wide, or wrongly set up")

    def _carry(self, place: Place, slot: int, output: int) -> None:
        self._half_adder(place, slot, 1, output)

    def _half_adder(self, place: Place, slot: int, which: int, output: int) -> None:
        """The sum if `which` is 0, and else the carry."""
        _, setting = self._slice(place, slot)
        if setting("MODE") != "CCU2":
            raise DecodeError("a carry comes from a slice that is no carry cell")
        if slot % 2 == 0:
            carry_in = (
                self._net((*place, _CARRIES_IN[slot // 2]))
                if self._takes_carry(place, slot)
                else ZERO
            )
        elif (carry_in := self._nets.get((*place, f"carry {slot}"), OPEN)) == OPEN:
            carry_in = self._nets[*place, f"carry {slot}"] = self.netlist.new_net()
            self._carry(place, slot - 1, carry_in)
        init, injects = int(setting("K{}.INIT"), 2), setting("CCU2.INJECT1_{}") == "YES"
        table = ecp5.carry_tables(init, injects)[which]
        self.netlist.add_lut([*self._inputs(place, slot), carry_in], table, output)

    def _takes_carry(self, place: Place, slot: int) -> bool:
        """A chain's first cell does not, whatever its neighbour is."""
        driver = self.routing.driver((*place, _CARRIES_IN[slot // 2]))
        if driver[2] not in _CARRIES:
            return False
        return self._slice(driver[:2], _CARRIES[driver[2]])[1]("MODE") == "CCU2"

    def _clock(self, place: Place, wire: str) -> int:
        if self._slice(place, 0)[0][f"{wire}.CLKMUX"] != "CLK":
            raise DecodeError("its clock is inverted")
        return self._net((*place, wire))

    def _flip_flop(self, place: Place, slot: int, output: int) -> None:
        tile, setting = self._slice(place, slot)
        half = slot // 2
        if f"MUXCLK{half}" not in tile.arcs:
            raise DecodeError("a flip-flop has no clock")
        clock = self._clock(place, tile.arcs[f"MUXCLK{half}"])
        data = (
            self._net((*place, f"F{slot}"))
            if setting("REG{}.SD") == "1"
            else self._input(place, slot, "M")
        )

        enable = (
            int(choice)
            if (choice := setting("CEMUX")) in "01"
            else self._net((*place, f"CE{half}"))
        )
        enable = self.netlist.inverse(enable) if choice == "INV" else enable
        reset = ZERO
        if wire := tile.arcs.get(f"MUXLSR{half}"):
            if (tile[f"{wire}.SRMODE"], setting("REG{}.LSRMODE")) != ("LSR_OVER_CE", "LSR"):
                raise DecodeError("a flip-flop's reset is not a plain synchronous one")
            reset = self._net((*place, wire)) if wire in tile.arcs else ZERO
            reset = self.netlist.inverse(reset) if tile[f"{wire}.LSRMUX"] == "INV" else reset
        value = int(setting("REG{}.REGSET") == "SET")
        self.netlist.flip_flops.append(FlipFlop(clock, data, enable, reset, output, value))

    def _block_ram(self, place: Place) -> None:
        tiles = self._configuration.around(place, range(1), range(-1, 3))
        # A block's first tile may also have some of the bits of the block before it.
        names = (name for tile in self._configuration.tiles[place] for name in tile.type.enums)
        block = Block(tiles, max(name[:5] for name in names if name.startswith("EBR")))
        narrow = "1", "2", "4", "9", "18"
        # The other mode's pattern also rules out the bits of the narrow widths.
        if block.allows("MODE", "NONE"):
            raise DecodeError("a block RAM that is read is off")
        if block.allows("MODE", "PDPW16KD"):
            a, b = "36", block.choice("PDPW16KD.DATA_WIDTH_R", *narrow, "36")
        else:
            a, b = (block.choice(f"DP16KD.DATA_WIDTH_{side}", *narrow) for side in "AB")

        def pin(name: str) -> int:
            net = self._net((*place, f"J{name}_EBR"))
            net = net if block.allows(f"{name}MUX", name) else self.netlist.inverse(net)
            if name in ("CEA", "CEB"):
                wanted = block.word(f"CSDECODE_{name[2]}")
                selects = [self._net((*place, f"JCS{name[2]}{i}_EBR")) for i in range(3)]
                net = self.netlist.conjunction(net, self.netlist.add_lut(selects, 1 << wanted))
            return net

        for side in "AB":
            block.require(f"REGMODE_{side}", "NOREG")
            if pin(f"RST{side}") != ZERO:
                block.require("RESETMODE", "SYNC")
        number = int(f"{block.word('WID'):09b}"[::-1], 2)
        contents = self._configuration.ram_contents.get(number, [])
        ecp5.add_block_ram(self.netlist, pin, (int(a), int(b)), contents)

    def _multiplier(self, place: Place) -> None:
        names = (tile.type_name for tile in self._configuration.tiles[place])
        (number,) = (int(name[-1]) for name in names if name.startswith("MIB2_DSP"))
        tiles = self._configuration.around(place, range(1), range(-number, 9 - number))
        block = Block(tiles, f"MULT18_{number}.")
        block.require("MODE", "MULT18X18D")
        for register in "INPUTA", "INPUTB", "PIPELINE", "OUTPUT":
            block.require(f"REG_{register}_CLK", "NONE")

        def pins(name: str, count: int) -> list[int]:
            return [self._net((*place, f"J{name}{i}_MULT18")) for i in range(count)]

        for name in "SIGNEDA", "SIGNEDB", "SOURCEA", "SOURCEB":
            if self._net((*place, f"J{name}_MULT18")) != ZERO:
                raise DecodeError(f"a multiplier's {name} is not low")
        a, b = pins("A", 18), pins("B", 18)
        self.netlist.multipliers.append(Multiplier(a, b, pins("P", 36)))
