"""Markdown tables, and the marked places in a page that they go to."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence

_BLOCK = re.compile(r"(?s)(<!-- make figures: (\w+) -->\n).*?(<!-- end -->)")
_NUMBER = re.compile(r"[\d,.]*%?")


def table(lines: Sequence[Sequence[str]]) -> str:
    """The first line has the headings. Columns of numbers are aligned to the right."""
    if not lines[1:]:
        return "There are no rows for this table.\n"
    columns = zip(*lines[1:], strict=True)
    rule = ["---:" if all(map(_NUMBER.fullmatch, column)) else "---" for column in columns]
    return "".join(f"| {' | '.join(line)} |\n" for line in [lines[0], rule, *lines[1:]])


def paragraph(*sentences: str) -> str:
    return textwrap.fill(" ".join(sentences), 100, break_on_hyphens=False) + "\n"


def fill_blocks(page: str, blocks: Mapping[str, Callable[[], str]]) -> str:
    return _BLOCK.sub(lambda block: block[1] + blocks[block[2]]() + block[3], page)
