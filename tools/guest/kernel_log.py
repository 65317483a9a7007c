"""Which of the kernel's messages are complaints."""

import re
import syslog
from collections.abc import Iterable
from dataclasses import dataclass

# What any module from outside the kernel's tree causes, and what a busy host does.
_HARMLESS = re.compile(
    r"loading out-of-tree module taints kernel|module verification failed"
    r"|^hrtimer: interrupt took|^clocksource: Long readout interval"
)


@dataclass(frozen=True)
class Record:
    level: int
    text: str


def parse(record: str) -> Record:
    """A record of /dev/kmsg is `priority,...;text`, and then lines of properties."""
    prefix, _, text = record.partition("\n")[0].partition(";")
    return Record(int(prefix.partition(",")[0]) % 8, text)


def complaints(records: Iterable[Record], expected: Iterable[re.Pattern[str]]) -> list[str]:
    """Warnings and worse."""
    allowed = [_HARMLESS, *expected]
    return [
        record.text
        for record in records
        if record.level <= syslog.LOG_WARNING and not any(p.search(record.text) for p in allowed)
    ]
