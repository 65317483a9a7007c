"""An image's settings, tile by tile, as ecpunpack prints them."""

import gzip
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hw.flow.decode.database import Pattern, TileType, device_file, tile_type

Place = tuple[int, int]  # A row and a column.


class DecodeError(Exception):
    pass


def unpack(image: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "image.bit").write_bytes(gzip.decompress(image.read_bytes()))
        tool = Path(sys.executable).with_name("yowasp-ecpunpack")
        command = [str(tool), "image.bit", "image.config"]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if run.returncode:
            raise DecodeError(f"ecpunpack refuses it: {run.stderr.strip().splitlines()[-1]}")
        return Path(folder, "image.config").read_text("utf-8")


@dataclass
class Tile:
    type_name: str
    arcs: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    unknown_bits: list[str] = field(default_factory=list)

    @cached_property
    def type(self) -> TileType:
        return tile_type(self.type_name)

    def __getitem__(self, name: str) -> str:
        return self.settings.get(name) or self.type.defaults[name]

    @cached_property
    def _bits(self) -> set[str]:
        """Those that are set, worked back from what ecpunpack made of them."""
        values = self.type.defaults | self.settings
        patterns = [
            choices.get(values.get(name, ""), ()) for name, choices in self.type.enums.items()
        ]
        for name, word in self.type.words.items():
            patterns += (bits for bits, v in zip(word, values[name][::-1], strict=True) if v == "1")
        return {*self.unknown_bits, *(bit for bits in patterns for bit in bits if bit[0] != "!")}

    def matches(self, pattern: Pattern) -> bool:
        return all((bit.lstrip("!") in self._bits) == (bit[0] != "!") for bit in pattern)


class Block:
    """A hard block's settings, whose bits are spread over tiles that ecpunpack reads one by one."""

    def __init__(self, tiles: Iterable[Tile], prefix: str = "") -> None:
        self._tiles, self._prefix = list(tiles), prefix

    def allows(self, name: str, value: str) -> bool:
        name = self._prefix + name
        known = (tile for tile in self._tiles if value in tile.type.enums.get(name, ()))
        return all(tile.matches(tile.type.enums[name][value]) for tile in known)

    def choice(self, name: str, *values: str) -> str:
        allowed = [value for value in values if self.allows(name, value)]
        if len(allowed) != 1:
            raise DecodeError(f"{self._prefix}{name} is not just one of {', '.join(values)}")
        return allowed[0]

    def require(self, name: str, value: str) -> None:
        self.choice(name, value)

    def word(self, name: str) -> int:
        bits: dict[int, bool] = {}
        for tile in self._tiles:
            for place, pattern in enumerate(tile.type.words.get(self._prefix + name, [])):
                if pattern:
                    bits[place] = bits.get(place, True) and tile.matches(pattern)
        return sum(value << place for place, value in bits.items())


class Configuration:
    def __init__(self, text: str) -> None:
        self.device = text.split(maxsplit=2)[1]
        named = {
            name: Tile(name.partition(":")[2]) for name in device_file(self.device, "tilegrid")
        }
        self.ram_contents: dict[int, list[int]] = {}
        for section in text.split("\n.")[1:]:
            head, _, body = section.partition("\n")
            kind, _, subject = head.partition(" ")
            if kind == "bram_init":
                self.ram_contents[int(subject)] = [int(byte, 16) for byte in body.split()]
            elif kind == "tile":
                _fill(named[subject], body)

        self.tiles: dict[Place, list[Tile]] = defaultdict(list)
        for name, tile in named.items():
            row, column = map(int, re.findall(r"R(\d+)C(\d+):", name)[0])
            self.tiles[row, column].append(tile)

    def around(self, place: Place, rows: range, columns: range) -> list[Tile]:
        places = ((place[0] + row, place[1] + column) for row in rows for column in columns)
        return [tile for each in places for tile in self.tiles.get(each, ())]


def _fill(tile: Tile, lines: str) -> None:
    for kind, *words in filter(None, map(str.split, lines.splitlines())):
        if kind == "unknown:":
            tile.unknown_bits.append(words[0])
        else:
            (tile.arcs if kind == "arc:" else tile.settings)[words[0]] = words[1]
