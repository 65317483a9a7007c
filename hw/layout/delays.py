"""Cells' delays in picoseconds, as nextpnr has them for speed grade 8. They only steer."""

from hw.layout.packed import Cell

_LUT = 180
_TO_CARRY = 355
_CARRY_TO_SUM = (328, 293)  # in the first and second half of a slice
_CARRY_THROUGH = (56, 0)
_MULTIPLIER = 3066
_FLIP_FLOP = 395
_BLOCK_RAM = 4263
_REGISTERED_BLOCK_RAM = 1000


def launch(cell: Cell) -> int | None:
    """From the clock to a register's outputs."""
    if cell.type == "DP16KD":
        modes = {cell.setting(f"REGMODE_{side}") for side in "AB"}
        return _REGISTERED_BLOCK_RAM if modes == {"OUTREG"} else _BLOCK_RAM
    return _FLIP_FLOP if cell.type == "TRELLIS_FF" else None


def setup(cell: Cell, port: str) -> int | None:
    """Before the clock, for a register's input."""
    if cell.type == "DP16KD":
        return 200
    if port in ("LSR", "WRE"):
        return 280
    return 0 if cell.type in ("TRELLIS_FF", "TRELLIS_RAMW") else None


def through(cell: Cell, port: str, output: str) -> int | None:
    if cell.type == "MULT18X18D":
        return _MULTIPLIER if port[0] in "AB" else None
    if cell.type != "TRELLIS_COMB" or port.startswith("W"):
        return None
    if port == "FCI":
        return (_CARRY_THROUGH if output == "FCO" else _CARRY_TO_SUM)[cell.is_second_half]
    return _TO_CARRY if output == "FCO" else _LUT
