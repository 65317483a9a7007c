"""A PCIe board in a slot: the SERDES's fabric ports, a root port, and a host that polls."""

import ctypes
import struct
import weakref
from ctypes import c_bool, c_char_p, c_int, c_long, c_size_t, c_void_p
from typing import Any

from curvecard import paths
from curvecard.errors import CurvecardError
from curvecard.serial.frames import BEAT
from curvecard_abi import PCIE
from curvecard_abi.endpoint import ENDPOINT
from hw.flow.decode.chip import Chip
from tools.check_image.board import SimulatedBoard, clock, split_results

_CORE_MHZ = ENDPOINT["core_khz"] / 1000
_WORD = clock(2 * _CORE_MHZ)
_IDLE, _BROKEN = -1, -2
_WORDS_PER_STEP = 16

_READ, _WRITE, _CONFIG_WRITE, _COMPLETION, _WITH_DATA = 0x00, 0x40, 0x44, 0x0A, 0x40
_CARD_ID, _COMMAND, _BAR_0, _MEMORY_AND_MASTER = 0x100, 0x04, 0x10, 0b110
_COMPLETION_BYTES = 64
_BAR = 0x8000_0000

_RING_ORDER = PCIE["ring_order_max"]
_RING_BYTES = BEAT << _RING_ORDER
_PLACES = {"job_ring": _RING_BYTES, "result_ring": 2 * _RING_BYTES, "status": 3 * _RING_BYTES}
_STATUS = PCIE.structs["status_block"]


def _root_port() -> ctypes.CDLL:
    library = ctypes.CDLL(str(paths.built(paths.BUILD / "gates/root-port.so")))
    signatures: dict[str, tuple[Any, ...]] = {
        "new": (c_void_p,),
        "free": (None, c_void_p),
        "step": (c_int, c_void_p, c_int),
        "error": (c_char_p, c_void_p),
        "is_up": (c_bool, c_void_p),
        "faults": (c_long, c_void_p),
        "send": (None, c_void_p, c_char_p, c_size_t),
        "receive": (c_size_t, c_void_p, c_char_p, c_size_t),
    }
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, f"slot_{name}")
        function.restype, function.argtypes = result, arguments
    return library


class PcieBoard(SimulatedBoard):
    """It runs the microcode that the image has. The rings never wrap."""

    def __init__(self, chip: Chip, oscillator_mhz: int) -> None:
        clocks = {"tx_clk": _WORD, "rx_clk": clock(2 * _CORE_MHZ, _WORD.period // 3)}
        super().__init__(chip, oscillator_mhz, core_clk=clock(_CORE_MHZ), **clocks)
        self._port = _root_port()
        self._slot = self._port.slot_new()
        weakref.finalize(self, self._port.slot_free, self._slot)
        self._memory = bytearray(4 * _RING_BYTES)
        self._completions: list[bytes] = []
        self._job_head = self._result_tail = 0

        self.pins["perst_ni"] = 1
        self.step_until(lambda: self._port.slot_is_up(self._slot), 5000, "the link does not train")
        for offset, value in (_BAR_0, _BAR), (_COMMAND, _MEMORY_AND_MASTER):
            self._ask(_CONFIG_WRITE, _CARD_ID << 16 | offset, value)
        if self._read("identity") != PCIE["identity"]:
            raise CurvecardError("the card's identity register is wrong")
        self._write("command", PCIE.enums["command"]["reset"])
        stopped = PCIE.enums["state"]["stopped"]
        self.step_until(lambda: self._read("state") == stopped, 200, "the card does not stop")
        for name, address in _PLACES.items():
            self._write(f"{name}_low", address)
            self._write(f"{name}_high", 0)
        for name in "job_ring", "result_ring":
            self._write(f"{name}_order", _RING_ORDER)
        self._write("command", PCIE.enums["command"]["start"])

    def step(self) -> None:
        pins, port = self.pins, self._port
        is_powered = pins["powered"] == 0b111
        sends, receives = (is_powered and not pins[f"{way}_resets"] for way in ("tx", "rx"))
        # A detection takes from its start to the next step at which that is low.
        pins["detect_done"] = pins["detect_present"] = not pins["detect"]
        for _ in range(_WORDS_PER_STEP):
            word = port.slot_step(
                self._slot, pins["tx_data"] if sends and not pins["tx_idle"] else _IDLE
            )
            if word == _BROKEN:
                raise CurvecardError(f"the link fails: {port.slot_error(self._slot).decode()}")
            pins["rx_data"] = word if receives and word != _IDLE else 0
            pins.run(_WORD.period)
        pins["no_signal"] = word == _IDLE

        tlp = ctypes.create_string_buffer(4096)
        while size := port.slot_receive(self._slot, tlp, len(tlp)):
            self._serve(tlp.raw[:size])

    def _serve(self, tlp: bytes) -> None:
        first, second, address = struct.unpack_from(">III", tlp)
        kind, size = first >> 24, 4 * (first & 0x3FF)
        if kind & ~_WITH_DATA == _COMPLETION:
            self._completions.append(tlp[12:])
        elif kind not in (_READ, _WRITE) or not _RING_BYTES <= address <= len(self._memory) - size:
            raise CurvecardError(f"the card sends a stray TLP: {tlp[:16].hex()}")
        elif kind == _WRITE:
            self._memory[address : address + size] = tlp[12:].ljust(size)[:size]
        else:
            end = address + size
            while address < end:
                stop = min(end, address + _COMPLETION_BYTES - address % _COMPLETION_BYTES)
                first = (_COMPLETION | _WITH_DATA) << 24 | (stop - address) // 4
                header = struct.pack(">III", first, end - address, second & ~0xFF | address & 0x7F)
                self._send(header + self._memory[address:stop])
                address = stop

    def _send(self, tlp: bytes) -> None:
        self._port.slot_send(self._slot, tlp, len(tlp))

    def _request(self, kind: int, address: int, value: int | None = None) -> None:
        data = b"" if value is None else value.to_bytes(4, "little")
        self._send(struct.pack(">III", kind << 24 | 1, 0xF, address) + data)

    def _ask(self, kind: int, address: int, value: int | None = None) -> int:
        self._request(kind, address, value)
        self.step_until(lambda: self._completions, 100, "the card does not complete a request")
        return int.from_bytes(self._completions.pop(), "little")

    def _read(self, register: str) -> int:
        return self._ask(_READ, _BAR + PCIE.registers[register].offset)

    def _write(self, register: str, value: int) -> None:
        self._request(_WRITE, _BAR + PCIE.registers[register].offset, value)

    def _unread(self) -> bytearray:
        status = _STATUS.unpack(
            bytes(self._memory[_PLACES["status"] : _PLACES["status"] + _STATUS.size])
        )
        if status["errors"]:
            raise CurvecardError(f"the card reports the errors {status['errors']:#x}")
        start = _PLACES["result_ring"]
        return self._memory[start + BEAT * self._result_tail : start + BEAT * status["result_head"]]

    def run(self, jobs: list[bytes], microseconds: int) -> list[bytes]:
        stream, start = b"".join(jobs), _PLACES["job_ring"] + BEAT * self._job_head
        self._memory[start : start + len(stream)] = stream
        self._job_head += len(stream) // BEAT
        self._write("doorbell", self._job_head | self._result_tail << PCIE["doorbell_tail_shift"])
        self.step_until(
            lambda: len(split_results(self._unread())) >= len(jobs),
            microseconds,
            "a job has no result",
        )
        if self._port.slot_faults(self._slot):
            raise CurvecardError("the card has damaged or lost a packet on a perfect lane")
        results = split_results(self._unread())
        self._result_tail += sum(map(len, results)) // BEAT
        return results
