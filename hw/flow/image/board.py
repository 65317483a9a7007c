"""A board's folder: board.toml has what the board is, and builds.toml what to put on it."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from curvecard_abi import MAX_ENGINES
from curvecard_abi.endpoint import ENDPOINT

_MHZ = (25, 400)  # The shell needs the one, and the PLL makes no more than the other.
_CORE_MHZ = ENDPOINT["core_khz"] / 1000


class BoardError(Exception):
    pass


@dataclass(frozen=True)
class Link:
    top: str  # The module that has all but the vendor's cells.
    clocks_mhz: dict[str, float]  # Beside the oscillator and the engines' clock.
    reports_its_clock: bool  # Then that is fixed before synthesis, and else after routing.
    crossing_cycles: int  # Of the fastest clock, for a path between two clocks.
    pack_options: tuple[str, ...] = ()

    @property
    def clock_key(self) -> str:
        return "mhz" if self.reports_its_clock else "lowest_mhz"


LINKS = {
    # A byte that crosses is still for three cycles before it is read. This leaves one spare.
    "serial": Link("cc_serial_card", {}, reports_its_clock=False, crossing_cycles=2),
    # At the default of 2.4 MHz, the image would leave the flash too late for POST.
    "pcie": Link(
        "cc_pcie_monitored_card",
        {"core_clk": _CORE_MHZ, "tx_clk": 2 * _CORE_MHZ, "rx_clk": 2 * _CORE_MHZ},
        reports_its_clock=True,
        crossing_cycles=1,
        pack_options=("--freq", "62.0"),
    ),
}


@dataclass(frozen=True)
class Build:
    engines: int
    mhz: int  # The engines' clock, or the lowest that will do.
    seed: int

    def for_nextpnr_alone(self) -> "Build":
        """The least that runs jobs, at a clock that stock nextpnr meets with room to spare."""
        return Build(engines=1, mhz=50, seed=self.seed)


@dataclass(frozen=True)
class Board:
    folder: Path
    part: str
    link: str
    oscillator_mhz: int
    variants: dict[str, str] = field(default_factory=dict)

    @property
    def fixed_clocks_mhz(self) -> dict[str, float]:
        return {"oscillator_i": self.oscillator_mhz} | LINKS[self.link].clocks_mhz

    def build(self, config: str) -> Build:
        """Checked now, and not after minutes of routing."""
        path = self.folder / "builds.toml"
        table = _read(path)
        limits = {
            "engines": (1, MAX_ENGINES),
            LINKS[self.link].clock_key: _MHZ,
            "seed": (0, 1 << 30),
        }
        if not isinstance(build := table.get(config), dict):
            raise BoardError(f"{path} has {' and '.join(table)}, but not '{config}'")
        if unknown := build.keys() - limits.keys():
            raise BoardError(f"{path}: [{config}] has the unknown key '{min(unknown)}'")
        for key, (low, high) in limits.items():
            if type(build.get(key)) is not int or not low <= build[key] <= high:
                wanted = f"a whole number from {low} to {high}"
                raise BoardError(f"{path}: [{config}] needs '{key}', {wanted}")
        return Build(*(build[key] for key in limits))


def load_board(folder: Path) -> Board:
    path = folder / "board.toml"
    try:
        board = Board(folder, **_read(path))
    except TypeError:
        raise BoardError(f"{path} takes part, link, oscillator_mhz and variants") from None
    if board.link not in LINKS:
        raise BoardError(f"{path}: 'link' is {' or '.join(LINKS)}")
    return board


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise BoardError(f"{path}: {error}") from None
