"""An image as a netlist, whose ports are the pins of the board, the SERDES and the PLL."""

import re
from dataclasses import dataclass
from fractions import Fraction

from hw.flow.decode.configuration import Block, Configuration, DecodeError, Place
from hw.flow.decode.database import device_file
from hw.flow.decode.decoder import Decoder
from hw.flow.decode.routing import Wire, describe
from hw.flow.gates.netlist import Netlist
from hw.flow.image.board import Board
from hw.flow.image.pll import WIRING, Dividers
from hw.flow.layout.part import Part

# A word's two code groups are not side by side on the SERDES's pins.
_DATA_PINS = [*range(10), *range(12, 22)]
_TO_SERDES = {
    "tx_data": [f"CH0_FF_TX_D_{i}" for i in _DATA_PINS],
    "tx_idle": ["CH0_FFC_EI_EN"],
    "detect": ["CH0_FFC_PCIE_CT"],
    "tx_resets": ["D_FFC_MACRO_RST", "D_FFC_DUAL_RST", "D_FFC_TRST", "CH0_FFC_LANE_TX_RST"],
    "rx_resets": ["CH0_FFC_RRST", "CH0_FFC_LANE_RX_RST"],
    "powered": ["D_FFC_MACROPDB", "CH0_FFC_RXPWDNB", "CH0_FFC_TXPWDNB"],
}
_FROM_SERDES = {
    "rx_data": [f"CH0_FF_RX_D_{i}" for i in _DATA_PINS],
    "tx_clk": ["CH0_FF_TX_PCLK"],
    "rx_clk": ["CH0_FF_RX_PCLK"],
    "pll_unlocked": ["D_FFS_PLOL"],
    "cdr_unlocked": ["CH0_FFS_RLOL"],
    "no_signal": ["CH0_FFS_RLOS"],
    "detect_done": ["CH0_FFS_PCIE_DONE"],
    "detect_present": ["CH0_FFS_PCIE_CON"],
}


@dataclass(frozen=True)
class Chip:
    netlist: Netlist
    engine_mhz: Fraction


def decode_chip(text: str, board: Board) -> Chip:
    """`text` is ecpunpack's. A pin is named as in the board's pins.lpf."""
    configuration = Configuration(text)
    decoder = Decoder(configuration)
    inputs: dict[str, list[Wire]] = {}
    outputs: dict[str, list[Wire]] = {}

    balls = device_file(configuration.device, "iodb")["packages"]
    balls = balls[f"CABGA{Part.parse(board.part).balls}"]
    pins = (board.folder / "pins.lpf").read_text("utf-8")
    for name, ball in re.findall(r'LOCATE COMP "(.+)" SITE "(.+)";', pins):
        row, column, side = (balls[ball][key] for key in ("row", "col", "pio"))
        if re.search(r"_n?i\b", name):
            inputs[name] = [(row, column, f"JPADDI{side}_PIO")]
        else:
            outputs[name] = [(row, column, f"PADDO{side}_PIO")]

    pll = _fed_by(decoder, inputs["oscillator_i"][0], "CLKI_PLL")
    inputs |= {"engine_clk": [(*pll[:2], "JCLKOS_PLL")], "locked": [(*pll[:2], "JLOCK_PLL")]}
    if board.link == "pcie":
        serdes = min(decoder.routing.pins("JCH0_FF_TX_D_0_DCU"))[:2]
        for ports, table in (inputs, _FROM_SERDES), (outputs, _TO_SERDES):
            ports |= {
                port: [(*serdes, f"J{n}_DCU") for n in names] for port, names in table.items()
            }
        for way in "tx", "rx":
            _fed_by(decoder, inputs[f"{way}_clk"][0], f"JCH0_FF_{way.upper()}I_CLK_DCU")
        inputs["core_clk"] = [_halved(decoder, configuration, inputs["tx_clk"][0])]

    netlist = decoder.netlist
    netlist.outputs = {port: [*map(decoder.decode, wires)] for port, wires in outputs.items()}
    netlist.inputs = {port: [*map(decoder.decode, wires)] for port, wires in inputs.items()}
    if strays := decoder.outside.keys() - {wire for wires in inputs.values() for wire in wires}:
        raise DecodeError(
            f"the logic reads {describe(min(strays))}, which is no port of the design"
        )
    return Chip(netlist, _dividers(configuration, pll[:2]).mhz(board.oscillator_mhz))


def _fed_by(decoder: Decoder, clock: Wire, *names: str) -> Wire:
    pins = (pin for name in names for pin in decoder.routing.pins(name))
    if found := [pin for pin in pins if decoder.routing.driver(pin) == clock]:
        return found[0]
    raise DecodeError(f"{describe(clock)} reaches no {names[0]}")


def _halved(decoder: Decoder, configuration: Configuration, clock: Wire) -> Wire:
    row, column, pin = _fed_by(decoder, clock, "CLKI_CLKDIV0", "CLKI_CLKDIV1")
    tiles = configuration.around((row, column), range(1), range(-3, 4))
    Block(tiles, f"CLKDIV_{'R' if column else 'L'}{pin[-1]}.").require("DIV", "2.0")
    return row, column, f"JCDIVX_CLKDIV{pin[-1]}"


def _dividers(configuration: Configuration, pll: Place) -> Dividers:
    block = Block(configuration.around(pll, range(-1, 2), range(-3, 4)))
    block.require("MODE", "EHXPLLL")
    for setting in WIRING:
        block.require(*setting.split())
    ports = "CLKI", "CLKFB", "CLKOP", "CLKOS"
    return Dividers(*(block.word(f"{port}_DIV") + 1 for port in ports))
