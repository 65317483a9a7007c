"""How a number is written, in microcode and in a program's inputs."""

import re

# 0b12 is more likely a slip in a binary number than hexadecimal.
_NUMBER = re.compile(
    r"(?P<decimal>[0-9]+)|(?P<binary>0b[01]+)|(?!0b[0-9]+$)(0x[0-9a-f]|[0-9])[0-9a-f]*"
)


def parse_number(text: str) -> int | None:
    """None if it is malformed. Raises `ValueError` for thousands of decimal digits."""
    digits = text.lower().replace("_", "")
    if not (match := _NUMBER.fullmatch(digits)):
        return None
    return int(digits, 10 if match["decimal"] else 2 if match["binary"] else 16)
