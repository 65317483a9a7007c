"""An ECP5, by Lattice's ordering code."""

import re
from dataclasses import dataclass

from hw.flow.layout import cell_delays
from hw.flow.layout.packed import LayoutError

_CODE = re.compile(r"LFE5(U|UM|UM5G)-(45|85)F-8BG(\d+)[CI]")


@dataclass(frozen=True)
class Part:
    family: str
    size: str
    balls: str

    @classmethod
    def parse(cls, code: str) -> "Part":
        if not (match := _CODE.fullmatch(code)):
            example = "LFE5UM-45F-8BG381C"
            raise LayoutError(f"{code} is not a 45F or 85F of speed grade 8, such as {example}")
        return cls(*match.groups())

    @property
    def device(self) -> str:
        """As Project Trellis names it."""
        return f"LFE5{self.family}-{self.size}F"

    @property
    def nextpnr_options(self) -> tuple[str, ...]:
        prefix = "" if self.family == "U" else f"{self.family.lower()}-"
        return f"--{prefix}{self.size}k", "--speed", "8", "--package", f"CABGA{self.balls}"

    @property
    def database(self) -> str:
        return f"chipdb-{self.size}k.bin"

    @property
    def clock_divider_bel(self) -> str:
        """The first of the two in the middle of the left edge."""
        return f"X0/Y{34 if self.size == '45' else 46}/CLKDIV0"

    @property
    def delays(self) -> cell_delays.CellDelays:
        return cell_delays.FIVE_G if self.family == "UM5G" else cell_delays.PLAIN
