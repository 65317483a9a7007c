"""Reads what `curvecard trace` prints."""

import re

_NUMBERS = {"cycle", "cycles", "share", "stalled", "count"}


class Report:
    """A table is a list of rows, and a row is a dict by heading."""

    def __init__(self, done):
        self.text, self.stderr = done.stdout, done.stderr
        if not self.text:
            return
        head, *tables, tail = self.text.split("\n\n")
        tables = map(_table, tables)
        self.listing, self.instructions, self.lines, self.causes, self.stalls, self.units = tables
        self.inputs, self.outputs = _values("input", head), _values("output", tail)
        self.status, cycles = re.search(r"status (\w+), (\d+) cycles", tail).groups()
        self.cycles = int(cycles)


def assert_adds_up(report):
    for *rows, total in report.instructions, report.lines, report.causes:
        assert sum(row["cycles"] for row in rows) == total["cycles"] == report.cycles
    *stalls, total = report.stalls
    stalled = sum(row["cycles"] for row in stalls)
    assert stalled == total["cycles"] == report.instructions[-1]["stalled"]
    causes = {row["cause"]: row["cycles"] for row in report.causes}
    assert causes["issuing"] == 2 * report.instructions[-1]["count"]


def written(row):
    return int(re.search(r"= (0x\w+)", row["result"])[1], 16)


def _values(kind, text):
    return {name: int(value, 16) for name, value in re.findall(rf"{kind} (\w+) = (\w+)", text)}


def _table(text):
    """Numbers end where their heading ends, and other cells start where theirs starts."""
    header, *lines = text.splitlines()
    headings = list(re.finditer(r"\S+( \S+)*", header))
    ends = [
        heading.end() if heading[0] in _NUMBERS else following and following.start()
        for heading, following in zip(headings, [*headings[1:], None], strict=True)
    ]
    columns = list(zip(headings, [0, *ends], ends, strict=False))
    return [{h[0]: _cell(h[0], line[a:b].strip()) for h, a, b in columns} for line in lines]


def _cell(heading, text):
    return int(text or 0) if heading in _NUMBERS and (text or "0").isdigit() else text
