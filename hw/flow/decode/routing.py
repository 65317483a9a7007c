"""Follows a wire back through an image's switches to what drives it."""

import re
from collections import defaultdict
from functools import cache

from hw.flow.decode.configuration import Configuration, DecodeError, Place
from hw.flow.decode.database import device_file

Wire = tuple[int, int, str]  # A row, a column and a name. A global wire's place is 0, 0.

_OFFSET = re.compile(r"(?:([NS])(\d+))?(?:([EW])(\d+))?_(.*)")
_LOCATED_GLOBALS = "G_VPTX", "G_HPBX", "G_HPRX"
_SECOND_SERDES_COLUMN = 69  # Its tiles' files have the first one's names.
# Where a block's mode chooses among a wire's sources, and no switch does: a lone multiplier's.
_PREFERRED = re.compile(r"JP\d+_MULT18|JMUIA\d+")
_LONGEST_ROUTE = 1000


@cache
def _split(name: str, size: str) -> tuple[int, int, str] | None:
    """A tile's name for a wire, as an offset and its own name. None if this chip lacks it."""
    if name[:2].isdigit() and name[2:4] == "K_":
        return _split(name[4:], size) if name[:2] == size else None
    if name[0] not in "NSEW" or not (match := _OFFSET.fullmatch(name)):
        return 0, 0, name
    north_south, rows, east_west, columns, own = match.groups()
    row = int(rows or 0) * (-1 if north_south == "N" else 1)
    return row, int(columns or 0) * (-1 if east_west == "W" else 1), own


def _is_global(name: str) -> bool:
    return name.startswith("G_") and not name.startswith(_LOCATED_GLOBALS)


class Routing:
    def __init__(self, configuration: Configuration) -> None:
        self._size = configuration.device[-3:-1]
        self._globals = device_file(configuration.device, "globals")
        self._logic: set[Place] = set()
        self._sources: dict[Wire, list[Wire]] = defaultdict(list)
        self._fixed: dict[Wire, list[Wire]] = defaultdict(list)
        self._fixed_in_logic: dict[str, tuple[int, int, str]] = {}
        self._drivers: dict[Wire, Wire] = {}
        self.ties: dict[Wire, int] = {}
        for place, tiles in configuration.tiles.items():
            for tile in tiles:
                arcs = [*tile.arcs.items()]
                if tile.type_name == "PLC2":
                    if not self._logic:
                        self._learn_logic_tile(tile.type.fixed)
                    self._logic.add(place)
                    arcs = [arc for arc in arcs if not arc[1].endswith("_SLICE")]
                else:
                    self._connect(self._fixed, place, tile.type.fixed)
                    self._connect(self._fixed, place, _defaults(tile.type.muxes, tile.arcs))
                    for name, value in tile.settings.items():
                        # The database calls an open clock or reset 0, though it reads 1.
                        if re.fullmatch(r"CIB\.J[A-D]\dMUX", name) and value in "01":
                            self.ties[*place, name[4:].removesuffix("MUX")] = int(value)
                self._connect(self._sources, place, arcs)

    def _learn_logic_tile(self, fixed: list[tuple[str, str]]) -> None:
        for sink, source in fixed:
            if ends := _split(sink, self._size):
                self._fixed_in_logic[ends[2]] = ends[0], ends[1], source

    def _wire(self, place: Place, name: str) -> Wire | None:
        if not (split := _split(name, self._size)):
            return None
        row, column, own = split
        if place[1] >= _SECOND_SERDES_COLUMN:
            own = own.replace("PCSA", "PCSB")
        return (0, 0, own) if _is_global(own) else (place[0] + row, place[1] + column, own)

    def _connect(
        self, table: dict[Wire, list[Wire]], place: Place, pairs: list[tuple[str, str]]
    ) -> None:
        for pair in pairs:
            sink, source = (self._wire(place, name) for name in pair)
            if sink and source and source not in table[sink] and "CIBTEST" not in source[2]:
                table[sink].append(source)

    def pins(self, name: str) -> list[Wire]:
        """The inputs of that name, of every cell that has one."""
        return [wire for wire in self._fixed if wire[2] == name]

    def driver(self, wire: Wire) -> Wire:
        """A cell's output, a wire in `ties`, or one that is open."""
        route = []
        while wire not in self._drivers:
            route.append(wire)
            if len(route) > _LONGEST_ROUTE:
                raise DecodeError(f"the route to {describe(route[0])} is a loop")
            if wire in self.ties or not (source := self._source(wire)):
                self._drivers[wire] = wire
            else:
                wire = source
        self._drivers |= dict.fromkeys(route, self._drivers[wire])
        return self._drivers[wire]

    def _source(self, wire: Wire) -> Wire | None:
        row, column, name = wire
        if sources := self._sources.get(wire):
            if len(sources) > 1:
                raise DecodeError(f"{describe(wire)} has two drivers")
            return sources[0]
        if sources := self._fixed.get(wire):
            return self._choose(wire, sources)
        if name == "PLLCSOUT_PLLREFCS":
            return row, column, "CLK0_PLLREFCS"
        if name.startswith(("G_", "L_", "R_")):
            return self._clock_source(wire)
        if link := self._fixed_in_logic.get(name):
            home = row - link[0], column - link[1]
            return self._wire(home, link[2]) if home in self._logic else None
        is_lut = len(name) == 2 and name[0] == "F" and (row, column) in self._logic
        return (row, column, f"{name}_SLICE") if is_lut else None

    def _choose(self, wire: Wire, sources: list[Wire]) -> Wire:
        chosen = [each for each in sources if len(sources) == 1 or _PREFERRED.fullmatch(each[2])]
        if len(chosen) != 1:
            raise DecodeError(
                f"{describe(wire)} has the drivers {', '.join(map(describe, sources))}"
            )
        return chosen[0]

    def _clock_source(self, wire: Wire) -> Wire | None:
        """The clock tree's fixed part, which the tiles' own files lack."""
        row, column, name = wire
        if name.startswith("G_CLKO_"):
            return row, column, name.replace("CLKO", "CLKI")
        if name.startswith("G_HPBX"):
            for tap, span in self._globals["taps"].items():
                for side in "lr":
                    if span[f"{side}x0"] <= column <= span[f"{side}x1"]:
                        return row, int(tap[1:]), side.upper() + name[1:]
        if not name.startswith(("G_VPTX", "G_HPRX")):
            return None
        (quadrant,) = (
            name
            for name, box in self._globals["quadrants"].items()
            if box["x0"] <= column <= box["x1"] and box["y0"] <= row <= box["y1"]
        )
        if name.startswith("G_HPRX"):
            return 0, 0, f"G_{quadrant}PCLK{int(name[6:8])}"
        spine = self._globals["spines"].get(f"{quadrant}{column}")
        return (spine["y"], spine["x"], name) if spine else None


def _defaults(
    muxes: dict[str, dict[str, tuple[str, ...]]], arcs: dict[str, str]
) -> list[tuple[str, str]]:
    """What the multiplexers choose whose bits are all zero."""
    unset = ((sink, choices) for sink, choices in muxes.items() if sink not in arcs)
    return [
        (sink, source) for sink, choices in unset for source, bits in choices.items() if not bits
    ]


def describe(wire: Wire) -> str:
    return f"R{wire[0]}C{wire[1]}_{wire[2]}"
