"""Holds the shipped microcode and an upload, and sends one of them to the engines."""

from litex.gen import LiteXModule
from litex.soc.interconnect.stream import Endpoint
from migen import If, Memory, Mux, Signal

from curvecard_abi.image import HASH_WORDS, ImageError, hash_words, read_image
from hw.soc.rom import Rom
from hw.soc.streams import WORD_BITS, Value


class Microcode(LiteXModule):
    """After `start`, `source` gives the hash and then every word of code memory."""

    def __init__(self, image: bytes, code_words: int, word: Signal, write: Value) -> None:
        shipped = hash_words(image) + read_image(image)
        size = HASH_WORDS + code_words
        if len(shipped) > size:
            raise ImageError(f"the microcode is longer than the config's {code_words} words")

        self.start = Signal()
        self.source = source = Endpoint([("index", size.bit_length()), ("word", WORD_BITS)])
        self.is_valid = Signal()
        self.loading = Signal()

        upload = Memory(WORD_BITS, size)
        store, load = upload.get_port(write_capable=True), upload.get_port(has_re=True)
        self.specials += upload, store, load

        uploaded = Signal(max=size + 2)  # Stops at one too many.
        self.comb += [
            store.we.eq(write & (uploaded < size)),
            store.adr.eq(uploaded),
            store.dat_w.eq(word),
            self.is_valid.eq((uploaded == 0) | (uploaded > HASH_WORDS) & (uploaded <= size)),
        ]
        self.sync += If(write & (uploaded <= size), uploaded.eq(uploaded + 1))

        index = Signal(max=size + 1, reset=size)
        rom = Rom(WORD_BITS, shipped)
        self.specials += rom
        shipped_word = Mux(source.index < len(shipped), rom.word, 0)
        uploaded_word = Mux(source.index < uploaded, load.dat_r, 0)
        self.comb += [
            self.loading.eq((index != size) | source.valid),
            load.re.eq((index != size) & (~source.valid | source.ready)),
            load.adr.eq(index),
            rom.read.eq(load.re),
            rom.address.eq(index),
            source.word.eq(Mux(uploaded == 0, shipped_word, uploaded_word)),
        ]
        self.sync += [
            If(self.start, index.eq(0)),
            If(source.ready, source.valid.eq(0)),
            If(load.re, source.valid.eq(1), source.index.eq(index), index.eq(index + 1)),
        ]
