"""A board on a serial line, driven bit by bit by the host's own session."""

from collections import deque

from curvecard.errors import CurvecardError
from curvecard.serial.frames import BEAT
from curvecard.serial.session import Session
from curvecard_abi.image import image_hash, read_image
from curvecard_abi.isa import ISA
from curvecard_abi.link import LINK
from hw.flow.decode.chip import Chip
from hw.flow.gates.simulator import MICROSECOND
from tools.check_image.board import SimulatedBoard, split_results

_SAMPLES = 3  # Of each bit.
_SAMPLE_TIME = 1_000_000 * MICROSECOND // LINK["baud"] // _SAMPLES
_UART_BITS = 10
_SILENCE_SECONDS = 10  # So that the session never sends anything twice.


class SerialBoard(SimulatedBoard):
    def __init__(self, chip: Chip, oscillator_mhz: int, microcode: bytes, code_words: int) -> None:
        super().__init__(chip, oscillator_mhz)
        self.pins["rx_i"] = self.pins["reset_ni"] = 1
        self._session = Session(_SILENCE_SECONDS, 0)
        self._unsent: deque[int] = deque()
        self._samples: list[int] = []
        # The clock meter needs 200 microseconds.
        self.pins.run(250 * MICROSECOND)
        self.step_until(lambda: self._session.is_open, 1000, "the board does not answer")

        words = read_image(microcode)
        words += [0] * (code_words - len(words))
        self._command("code", b"".join(w.to_bytes(ISA.word_bits // 8, "little") for w in words))
        self._command("hash", image_hash(microcode).to_bytes(BEAT, "little"))

    @property
    def clock_khz(self) -> int:
        return self._session.clock_khz

    def _command(self, action: str, body: bytes) -> None:
        number = LINK.enums["action"][action]
        self._session.commands += LINK.structs["command"].pack(
            action=number, beats=len(body) // BEAT
        )
        self._session.commands += body

    def step(self) -> None:
        """One byte's time."""
        pins, session = self.pins, self._session
        if not self._unsent:
            self._unsent += session.transmit(0)
        bits = 1 << _UART_BITS - 1 | self._unsent.popleft() << 1 if self._unsent else -1
        for place in range(_UART_BITS):
            pins["rx_i"] = bits >> place & 1
            for _ in range(_SAMPLES):
                pins.run(_SAMPLE_TIME)
                if not (level := pins["tx_o"]) or self._samples:
                    self._take(level)
        if session.repairs:
            raise CurvecardError("the board has lost a frame on a perfect line")

    def _take(self, level: int) -> None:
        self._samples.append(level)
        middles = self._samples[_SAMPLES // 2 :: _SAMPLES]
        if len(middles) == _UART_BITS:
            self._samples = []
            byte = sum(bit << place for place, bit in enumerate(middles[1:-1]))
            self._session.receive(bytes([byte]), 0)

    def run(self, jobs: list[bytes], microseconds: int) -> list[bytes]:
        for job in jobs:
            self._command("job", job)
        stream = self._session.results
        microseconds += 2 * len(self._session.commands) * _UART_BITS * 1_000_000 // LINK["baud"]
        self.step_until(
            lambda: len(split_results(stream)) >= len(jobs), microseconds, "a job has no result"
        )
        results = split_results(stream)
        stream.clear()
        return results
