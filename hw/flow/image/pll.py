"""Chooses the PLL's dividers, and puts them into a routed design."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

# 10% inside the ECP5's limits, which LiteX's ECP5PLL gives as 10 MHz, and 400 to 800 MHz.
PHASE_DETECTOR_MHZ_MIN = 11
VCO_MHZ = (440, 720)
_DIVIDERS = range(1, 129)
_DIVIDER_BITS = 7

# `Dividers.mhz` is right only for a PLL that is wired like this.
WIRING = ("FEEDBK_PATH INT_OP", "OUTDIVIDER_MUXA DIVA", "OUTDIVIDER_MUXB DIVB")


@dataclass(frozen=True)
class Dividers:
    """Named after the PLL's ports. CLKOP feeds CLKFB, and CLKOS clocks the engines."""

    clki: int
    clkfb: int
    clkop: int
    clkos: int

    def vco_mhz(self, oscillator_mhz: int) -> Fraction:
        return Fraction(oscillator_mhz * self.clkfb * self.clkop, self.clki)

    def mhz(self, oscillator_mhz: int) -> Fraction:
        return self.vco_mhz(oscillator_mhz) / self.clkos


def _loops(oscillator_mhz: int) -> Iterator[tuple[int, int, int]]:
    for clki in range(1, oscillator_mhz // PHASE_DETECTOR_MHZ_MIN + 1):
        for clkfb in _DIVIDERS:
            for clkop in _DIVIDERS[1:]:  # CLKOP may not run as fast as the VCO
                if VCO_MHZ[0] * clki <= oscillator_mhz * clkfb * clkop <= VCO_MHZ[1] * clki:
                    yield clki, clkfb, clkop


def fastest(limit_mhz: float, oscillator_mhz: int) -> Dividers:
    """The fastest clock at or below the limit. Among equals, the least divided has least jitter."""
    choices = []
    for loop in _loops(oscillator_mhz):
        clkos = -(-Dividers(*loop, 1).vco_mhz(oscillator_mhz) // Fraction(limit_mhz))
        if clkos in _DIVIDERS[1:]:
            choices.append(Dividers(*loop, clkos))
    return max(
        choices, key=lambda choice: (choice.mhz(oscillator_mhz), -choice.clki, -choice.clkfb)
    )


def retuned(design: str, dividers: Dividers) -> str:
    """`design` is nextpnr's text. A divider is only bits in the PLL's tile: no wire moves."""
    for setting in WIRING:
        if f"\nenum: {setting}\n" not in design:
            raise ValueError(f"the design's PLL lacks {setting}")
    words = {f"{port.upper()}_DIV": value for port, value in vars(dividers).items()}
    words |= {"CLKOP_CPHASE": dividers.clkop, "CLKOS_CPHASE": dividers.clkos}
    for word, value in words.items():
        line = f"word: {word} {value - 1:0{_DIVIDER_BITS}b}"
        design, count = re.subn(rf"(?m)^word: {word} [01]{{{_DIVIDER_BITS}}}$", line, design)
        if count != 1:
            raise ValueError(f"the design sets {word} {count} times, and not once")
    return design
