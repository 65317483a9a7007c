"""The columns in which rows are shown, on the terminal and in the manual."""

from collections.abc import Callable, Mapping

from curvecard.commands.bench.rows import Row

Columns = Mapping[str, Callable[[Row], str]]


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}"


def rate(value: float | None) -> str:
    """To three digits: OpenSSL's speed varies by far more from run to run."""
    return "" if value is None else number(float(f"{value:.3g}"))


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


SUBJECT: Columns = {
    "Config": lambda row: row.measured.config,
    "Curve": lambda row: row.curve,
    "Operation": lambda row: row.operation,
    "Path": lambda row: row.measured.path,
}
CYCLES: Columns = {
    "Cycles": lambda row: number(row.measured.cycles_per_op),
    "Alone": lambda row: number(row.measured.latency_cycles),
    "Busy": lambda row: percent(row.measured.multiplier_busy),
}
RATES: Columns = {
    "Measured/s": lambda row: rate(row.measured.measured_ops_s),
    "Host/s": lambda row: rate(row.host_ops_s),
    "Projected/s": lambda row: rate(row.projected_ops_s),
    "Link/s": lambda row: rate(row.link_ops_s),
    "OpenSSL/s": lambda row: rate(row.measured.openssl_ops_s),
    "Paper/s": lambda row: number(row.paper_ops_s),
    "Of limit": lambda row: percent(row.share_of_limit),
}


def cells(rows: list[Row], columns: Columns) -> list[list[str]]:
    """The headings, and then a line for each row. Empty columns are left out."""
    filled = ([heading, *map(cell, rows)] for heading, cell in columns.items())
    return [list(line) for line in zip(*(c for c in filled if any(c[1:])), strict=True)]
