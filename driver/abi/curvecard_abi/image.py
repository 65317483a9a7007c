"""The microcode image: abi.toml's `image_header`, then the instruction words."""

import hashlib
from collections.abc import Iterable

from curvecard_abi import ABI
from curvecard_abi.isa import ISA

_HEADER = ABI.structs["image_header"]
_HASH_BYTES = next(member.bytes for member in _HEADER.members if member.name == "hash")
_WORD_BYTES = ISA.word_bits // 8
MAX_WORDS = ISA.fields["target"].maximum + 1
MAX_IMAGE_BYTES = _HEADER.size + MAX_WORDS * _WORD_BYTES
HASH_WORDS = _HASH_BYTES // _WORD_BYTES


class ImageError(ValueError):
    pass


def write_image(words: Iterable[int]) -> bytes:
    body = b"".join(word.to_bytes(_WORD_BYTES, "little") for word in words)
    header = _HEADER.pack(
        magic=ABI["image_magic"],
        version=ABI["image_version"],
        word_count=len(body) // _WORD_BYTES,
        hash=_hash(body),
    )
    return header + body


def read_image(image: bytes) -> list[int]:
    if len(image) < _HEADER.size:
        raise ImageError("not a microcode image: it is too short for a header")
    header, body = _HEADER.unpack(image), image[_HEADER.size :]
    if header["magic"] != ABI["image_magic"]:
        raise ImageError("not a microcode image: wrong magic number")
    if header["version"] != ABI["image_version"]:
        raise ImageError(f"image version {header['version']}; only {ABI['image_version']} is known")
    if header["reserved"]:
        raise ImageError("the image's reserved bytes are not zero")
    if not 0 < header["word_count"] <= MAX_WORDS:
        raise ImageError(f"wrong length: {header['word_count']} words, not 1 to {MAX_WORDS}")
    if len(body) != (promised := header["word_count"] * _WORD_BYTES):
        longer = "longer" if len(body) > promised else "shorter"
        raise ImageError(f"wrong length: the image is {longer} than its header says")
    if header["hash"] != _hash(body):
        raise ImageError("wrong checksum: the image is damaged")
    starts = range(0, len(body), _WORD_BYTES)
    return [int.from_bytes(body[at : at + _WORD_BYTES], "little") for at in starts]


def image_hash(image: bytes) -> int:
    """The header's, which a card that runs the image reports."""
    return _HEADER.unpack(image)["hash"]


def hash_words(image: bytes) -> list[int]:
    """The hash as words of an instruction's size, lowest first."""
    bits = 8 * _WORD_BYTES
    return [image_hash(image) >> at & (1 << bits) - 1 for at in range(0, bits * HASH_WORDS, bits)]


def _hash(body: bytes) -> int:
    return int.from_bytes(hashlib.sha256(body).digest()[:_HASH_BYTES], "little")
