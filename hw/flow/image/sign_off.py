"""Judges a routed design's timing, and chooses the engines' clock from it."""

from hw.flow.image import pll
from hw.flow.image.board import LINKS, Board, Build
from hw.flow.layout.report import Report

# Neither tool has a term for jitter, so every clock stays this far below the routed figure.
MARGIN = 0.03
# nextpnr alone gives no delay to some routes, which made a clock 7% too fast at worst.
NEXTPNR_MARGIN = 0.1


class TimingError(Exception):
    pass


def engine_clock(report: Report, board: Board) -> str:
    """The one clock that is not fixed. Synthesis may give it the name of any port on its way."""
    others = report.clocks - board.fixed_clocks_mhz.keys()
    if len(others) != 1 or not report.clocks >= board.fixed_clocks_mhz.keys():
        raise TimingError(f"the report times the wrong clocks: {', '.join(sorted(report.clocks))}")
    return others.pop()


def close(report: Report, board: Board, build: Build) -> pll.Dividers:
    """The dividers for the engines' clock, if every path is met with the margin."""
    link, fixed = LINKS[board.link], board.fixed_clocks_mhz
    engines = engine_clock(report, board)
    margin = MARGIN if report.layout_mhz else NEXTPNR_MARGIN
    allowed = {clock: (1 - margin) * report.mhz(clock) for clock in report.clocks}
    for clock, mhz in (fixed | {engines: build.mhz}).items():
        if allowed[clock] < mhz:
            raise TimingError(f"{clock} may run at {allowed[clock]:.1f} MHz, and needs {mhz:g}")

    is_fixed = link.reports_its_clock or not report.layout_mhz
    limit = build.mhz if is_fixed else allowed[engines]
    dividers = pll.fastest(limit, board.oscillator_mhz)
    fastest = max(float(dividers.mhz(board.oscillator_mhz)), *fixed.values())
    if (ns := report.crossing_ns) > (allowed_ns := link.crossing_cycles * 1000 / fastest):
        raise TimingError(f"a path between the clocks takes {ns:.1f} ns of {allowed_ns:.1f}")
    return dividers
