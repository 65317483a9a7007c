"""libcurvecard for Python. It is for tools and tests: Python cannot wipe a secret."""

import os
import time
import weakref
from collections.abc import Iterable, Sequence
from ctypes import byref, c_int, c_void_p, create_string_buffer, get_errno
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import click

from curvecard import library_c as c
from curvecard.library_c import lib
from curvecard_abi import ABI

Point = tuple[int, int]
CardInfo = dict[str, int]

_CARD_INFO = ABI.structs["card_info"]
_PATH_NAMES = {path.value: name for name, path in ABI.enums["path"].values.items()}
_OPERANDS = [*ABI.field_operands, *ABI.operands]  # As `enum cc_operand` numbers them.
_MOST_OUTPUT_BYTES = 255 * ABI["beat_bytes"]


class CurvecardError(click.ClickException):
    pass


class Status(int):
    """A status of the library: a verdict on a job if positive, the lack of one if negative."""

    @property
    def name(self) -> str:
        return str(lib().curvecard_status_name(self).decode())

    @property
    def text(self) -> str:
        return str(lib().curvecard_status_text(self).decode())


class StatusError(CurvecardError):
    def __init__(self, status: Status, subject: object = None) -> None:
        cause = f": {os.strerror(get_errno())}" if status.name == "unavailable" else ""
        super().__init__(f"{subject}: {status.text}{cause}" if subject else status.text)
        self.status = status


def _require(status: int, subject: object = None) -> None:
    if status:
        raise StatusError(Status(status), subject)


@dataclass(frozen=True)
class Parameters:
    """y^2 + xy = x^3 + ax^2 + b, modulo `polynomial`."""

    polynomial: int
    a: int
    b: int
    gx: int | None = None
    gy: int | None = None
    order: int | None = None
    cofactor: int | None = None


@dataclass(frozen=True)
class Result:
    status: Status
    cycles: int = 0
    outputs: tuple[int, ...] = ()


def _point(point: Point | None) -> c.Point | None:
    return c.Point(*map(c.number, point)) if point else None


class Curve:
    """A validated curve, from a name or from parameters."""

    def __init__(self, source: str | Parameters) -> None:
        self.source = source
        self.handle = c_void_p()
        if isinstance(source, str):
            _require(lib().curvecard_curve_from_name(self.handle, None, os.fsencode(source)))
        else:
            parameters = c.BinaryParameters(
                *map(c.number, (source.polynomial, source.a, source.b)),
                c.Point(c.number(source.gx), c.number(source.gy)),
                *map(c.number, (source.order, source.cofactor)),
            )
            _require(lib().curvecard_curve_from_binary(self.handle, None, parameters))
        weakref.finalize(self, lib().curvecard_curve_free, self.handle)
        self.field_bits: int = lib().curvecard_curve_field_bits(self.handle)
        self.scalar_bits: int = lib().curvecard_curve_scalar_bits(self.handle)

    def path(self, info: CardInfo, generic: bool = False) -> str:
        """How a card of this description reduces in the curve's field."""
        path = c_int()
        _require(lib().curvecard_curve_path(self.handle, _CARD_INFO.pack(**info), generic, path))
        return _PATH_NAMES[path.value]

    def operand(self, name: str, path: str, beats: int) -> int | None:
        """An operand of abi.toml for a job on that path, unless the curve does not determine it."""
        if name not in _OPERANDS:
            return None
        value = create_string_buffer(beats * ABI["beat_bytes"])
        arguments = ABI.enums["path"][path], _OPERANDS.index(name), value, len(value)
        missing = lib().curvecard_curve_operand(self.handle, *arguments)
        return None if missing else int.from_bytes(value.raw)

    def sample_point(self) -> Point:
        result = self._call_for_point(lib().curvecard_curve_sample_point)
        _require(result.status)
        x, y = result.outputs
        return x, y

    def software_mul(self, k: int, point: Point | None = None) -> Result:
        return self._call_for_point(lib().curvecard_software_mul, c.number(k), _point(point))

    def _call_for_point(self, function: Any, *arguments: object) -> Result:
        size = lib().curvecard_curve_field_bytes(self.handle)
        x, y = create_string_buffer(size), create_string_buffer(size)
        if status := Status(function(self.handle, *arguments, x, y)):
            return Result(status)
        return Result(status, outputs=(int.from_bytes(x.raw), int.from_bytes(y.raw)))


@dataclass(frozen=True)
class Mul:
    curve: Curve
    k: int
    point: Point | None = None
    """None is the curve's generator."""

    def make(self, job: c_void_p, card: c_void_p) -> int:
        arguments = self.curve.handle, c.number(self.k), _point(self.point)
        return int(lib().curvecard_job_mul(job, card, *arguments))


@dataclass(frozen=True)
class Check:
    curve: Curve
    point: Point

    def make(self, job: c_void_p, card: c_void_p) -> int:
        return int(lib().curvecard_job_check(job, card, self.curve.handle, _point(self.point)))


@dataclass(frozen=True)
class Raw:
    """A job for any program. The operands start with the field constants."""

    program: int
    field: int
    operand_beats: int
    operands: Sequence[int]

    def make(self, job: c_void_p, card: c_void_p) -> int:
        operands = (c.Number * len(self.operands))(*map(c.number, self.operands))
        header = self.program, self.field, self.operand_beats
        return int(lib().curvecard_job_raw(job, card, *header, operands, len(operands)))


Job = Mul | Check | Raw


class Card:
    """A card's socket or device node. Use it in a `with` block."""

    def __init__(self, path: Path, generic: bool = False) -> None:
        self.path = path
        self._handle = c_void_p()
        _require(lib().curvecard_open(byref(self._handle), os.fsencode(path)), path)
        lib().curvecard_set_generic(self._handle, generic)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        lib().curvecard_close(self._handle)
        self._handle = c_void_p()

    def identify(self) -> CardInfo:
        info = create_string_buffer(_CARD_INFO.size)
        _require(lib().curvecard_identify(self._handle, info, len(info)), self.path)
        return _CARD_INFO.unpack(info.raw)

    def run(self, job: Job) -> Result:
        return self.run_all([job])[0]

    def run_all(self, jobs: Iterable[Job]) -> list[Result]:
        """Queues the jobs all at once. Raises an error unless each gets a verdict."""
        return self.run_timed(jobs)[0]

    def run_timed(self, jobs: Iterable[Job]) -> tuple[list[Result], float]:
        """`run_all`, and the seconds from the first record out to the last one in."""
        handles: list[c_void_p] = []
        refusals = []
        try:
            for job in jobs:
                handles.append(c_void_p())
                refusals.append(self._verdict(job.make(handles[-1], self._handle)))
            made = [handle for handle in handles if handle]
            batch = (c_void_p * len(made))(*made)
            start = time.perf_counter()
            _require(lib().curvecard_submit(self._handle, batch, len(batch)), self.path)
            _require(lib().curvecard_collect(self._handle, batch, len(batch)), self.path)
            seconds = time.perf_counter() - start
            results = [
                self._result(handle) if handle else Result(refusal)
                for handle, refusal in zip(handles, refusals, strict=True)
            ]
            return results, seconds
        finally:
            for handle in handles:
                lib().curvecard_job_free(handle)

    def _verdict(self, status: int) -> Status:
        _require(min(status, 0), self.path)
        return Status(status)

    def _result(self, job: c_void_p) -> Result:
        status = self._verdict(lib().curvecard_job_status(job))
        output = create_string_buffer(_MOST_OUTPUT_BYTES)
        outputs = []
        for index in range(lib().curvecard_job_output_count(job)):
            _require(lib().curvecard_job_output(job, index, output, len(output)))
            outputs.append(int.from_bytes(output.raw))
        return Result(status, lib().curvecard_job_cycles(job), tuple(outputs))


def info_bytes(info: CardInfo, member: str) -> bytes:
    """An array among a card's `card_info`."""
    size = next(m.bytes for m in _CARD_INFO.members if m.name == member)
    return info[member].to_bytes(size, "little")


def config_name(info: CardInfo) -> str:
    return info_bytes(info, "config").rstrip(b"\0").decode(errors="replace")
