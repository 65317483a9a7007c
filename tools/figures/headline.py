"""The README's table and chart: what a host could get from each board, beside the best core."""

import math
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from curvecard.benchmark import HANDSHAKE, Measurement
from curvecard.commands.bench.builds import builds_of
from curvecard.commands.bench.columns import rate
from curvecard.commands.bench.rows import Row
from tools.figures import saved
from tools.figures.cycles import SUBJECTS
from tools.figures.markdown import table
from tools.figures.speed import best_core

# With a colour that stays apart for the colour-blind.
BOARDS = {
    "trellisboard": ("TrellisBoard", "#0072b2"),
    "versa": ("Versa", "#009e73"),
    "ecpix5": ("ECPIX-5", "#e69f00"),
}
OPERATIONS = {
    **{
        f"Handshake, {name} certificate": (f"X25519 + {name}", HANDSHAKE)
        for name in ("P-256", "Ed25519", "RSA-2048")
    },
    **{
        f"{name} ECDH": (name, "ecdh")
        for name in ("X25519", "P-256", "sect163r2", "sect193r1", "sect233r1")
    },
}

_TITLE = "What a host could get, as a multiple of one CPU core"
_WIDTH, _AXIS_LEFT, _DECADE, _LINE = 720, 230, 150, 20  # In pixels.
_DECADES = range(-2, 2)


@dataclass(frozen=True)
class Line:
    name: str
    by_board: dict[str, float]  # From the board's best image for it.
    core: float
    library: str


def lines() -> list[Line]:
    rows = [
        Row(Measurement(**measured), build)
        for config in SUBJECTS
        for build in [None, *builds_of(config)]
        for measured in saved.load(config)["measurements"]
    ]
    found = []
    for name, subject in OPERATIONS.items():
        own = [row for row in rows if (row.curve, row.measured.op) == subject]
        by_board = {
            row.build.board: row.host_ops_s
            for row in sorted(own, key=lambda row: row.host_ops_s or 0)
            if row.build and row.build.board and row.host_ops_s
        }
        found.append(Line(name, by_board, *best_core(own[0])))
    return found


def headline() -> str:
    cells = [["Operations a second", *(name for name, _ in BOARDS.values()), "One core", "With"]]
    for line in lines():
        rates = (rate(line.by_board.get(board)) for board in BOARDS)
        cells.append([line.name, *rates, rate(line.core), line.library])
    return table(cells)


def chart() -> bytes:
    """A dot for each board, on a logarithmic axis."""
    shown = lines()
    top, bottom = 2 * _LINE, (len(shown) + 2) * _LINE + _LINE // 2
    size = {"width": str(_WIDTH), "height": str(bottom + 2 * _LINE + _LINE // 2)}
    style = {"font-family": "sans-serif", "font-size": "12", "fill": "#222222"}
    svg = Element("svg", size | style, xmlns="http://www.w3.org/2000/svg", role="img")

    def add(tag: str, text: str | None = None, **attributes: object) -> None:
        values = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        SubElement(svg, tag, values).text = text

    def x_of(multiple: float) -> int:
        return round(_AXIS_LEFT + _DECADE * (math.log10(multiple) - _DECADES[0]))

    add("title", _TITLE)
    add("rect", width="100%", height="100%", fill="white")
    add("text", _TITLE, x=_LINE // 2, y=_LINE, font_weight="bold")
    for multiple in (10.0**decade for decade in _DECADES):
        x, colour = x_of(multiple), "#222222" if multiple == 1 else "#cccccc"
        add("line", x1=x, x2=x, y1=top, y2=bottom, stroke=colour)
        add("text", f"{multiple:g}", x=x, y=bottom + 14, text_anchor="middle")
    for number, line in enumerate(shown):
        y = top + (number + 1) * _LINE - _LINE // 4
        add("text", line.name, x=_LINE // 2, y=y + 4)
        add("line", x1=_AXIS_LEFT, x2=x_of(10.0 ** _DECADES[-1]), y1=y, y2=y, stroke="#eeeeee")
        for board, (_, colour) in BOARDS.items():
            if board in line.by_board:
                add("circle", cx=x_of(line.by_board[board] / line.core), cy=y, r=5, fill=colour)
    for number, (name, colour) in enumerate(BOARDS.values()):
        x, y = _AXIS_LEFT + number * _DECADE, bottom + 2 * _LINE
        add("circle", cx=x, cy=y - 4, r=5, fill=colour)
        add("text", name, x=x + 10, y=y)
    indent(svg)
    return (tostring(svg, "unicode") + "\n").encode()
