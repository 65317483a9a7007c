"""The sizes and the streams that the shell's parts share."""

from typing import Any, TypeAlias

from litex.soc.interconnect.stream import Endpoint
from migen import Signal

from curvecard_abi import ABI, PCIE, Struct

# Any Migen expression.
Value: TypeAlias = Any

BEAT_BYTES = ABI["beat_bytes"]
BEAT_BITS = 8 * BEAT_BYTES
WORD_BITS = 32
BEAT_WORDS = BEAT_BITS // WORD_BITS
ADDRESS_BITS = 64
POSITION_BITS = PCIE["doorbell_tail_shift"]

# No transfer leaves its aligned line, which makes it legal whatever sizes the link has agreed on.
LINE_BYTES = PCIE["dma_align"]
LINE_BEATS = LINE_BYTES // BEAT_BYTES
LINE_BITS = LINE_BEATS.bit_length() - 1

# Each read that is under way has a slot. The last is the reporter's, and the rest the fetcher's.
SLOTS = 16
SLOT_BITS = SLOTS.bit_length() - 1
FENCE_SLOT = SLOTS - 1

BEATS = [("data", BEAT_BITS)]

# A read is one transfer. A write is one for each beat, without gaps.
REQUESTS = [
    ("write", 1),
    ("address", ADDRESS_BITS),
    ("beats", LINE_BITS + 1),
    ("tag", SLOT_BITS + 1),
    *BEATS,
]

# Every beat of a completion carries its header's fields.
COMPLETIONS = [
    ("tag", 8),
    ("refused", 1),
    ("poisoned", 1),
    ("words", 10),
    ("bytes_left", 12),
    ("low_address", 7),
    *BEATS,
]


def moves(stream: Endpoint) -> Value:
    return stream.valid & stream.ready


def ends(stream: Endpoint) -> Value:
    return moves(stream) & stream.last


def member(struct: Struct, name: str, beat: Signal) -> Value:
    offset, size = next((at, m.bytes) for at, m in struct.layout() if m.name == name)
    return beat[8 * offset : 8 * (offset + size)]
