"""libcurvecard for Python. It is for tools and tests: Python cannot wipe a secret."""

import os
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from ctypes import byref, c_int, c_void_p, create_string_buffer, get_errno, string_at
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, Self

from curvecard import library_c as c
from curvecard.errors import CurvecardError as CurvecardError
from curvecard.library_c import lib
from curvecard_abi import ABI, Config

Point = tuple[int, int]
CardInfo = dict[str, int]

_CARD_INFO = ABI.structs["card_info"]
_JOB_HEADER = ABI.structs["job_header"]
_PATH_NAMES = {path.value: name for name, path in ABI.enums["path"].values.items()}
_OPERANDS = [*ABI.field_operands, *ABI.operands]  # As `enum cc_operand` numbers them.
_MAX_OUTPUT_BYTES = 255 * ABI["beat_bytes"]


class Status(int):
    """A status of the library: positive if the job was refused, negative if it got no answer."""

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
    """A curve's equation and subgroup. `modulus` is the polynomial, or the prime."""

    modulus: int
    a: int
    b: int
    gx: int | None = None
    gy: int | None = None
    order: int | None = None
    cofactor: int | None = None
    form: str = "binary"
    """Or "prime"; or, by name only, "montgomery" or "edwards"."""


@dataclass(frozen=True)
class Result:
    status: Status
    cycles: int = 0
    outputs: tuple[int, ...] = ()


def _to_c(given: Parameters) -> c.Parameters:
    return c.Parameters(
        c.FORMS.index(given.form),
        *map(c.number, (given.modulus, given.a, given.b)),
        c.Point(c.number(given.gx), c.number(given.gy)),
        *map(c.number, (given.order, given.cofactor)),
    )


def _from_c(known: c.Parameters) -> Parameters:
    equation = known.modulus.to_int(), known.a.to_int(), known.b.to_int()
    generator = known.generator.x.to_int(), known.generator.y.to_int()
    sizes = known.order.to_int(), known.cofactor.to_int()
    return Parameters(*equation, *generator, *sizes, c.FORMS[known.form])


def _path(curve: c_void_p | None, info: CardInfo, generic: bool, operation: str) -> str:
    path = c_int()
    arguments = c.OPERATIONS.index(operation), _CARD_INFO.pack(**info), generic, path
    _require(lib().curvecard_curve_path(curve, *arguments))
    return _PATH_NAMES[path.value]


def power_path(info: CardInfo) -> str:
    """As `Curve.path`, for a `Power`."""
    return _path(None, info, False, "power")


class Modulus:
    """An odd number from 3, of up to 2,048 bits."""

    def __init__(self, value: int) -> None:
        self.value = value
        self.handle = c_void_p()
        _require(lib().curvecard_modulus_new(self.handle, c.number(max(value, 0))))
        weakref.finalize(self, lib().curvecard_modulus_free, self.handle)
        self.bytes: int = lib().curvecard_modulus_bytes(self.handle)


class Curve:
    """A curve, from a name, from parameters or from a curve file.

    On X25519 and X448, numbers are RFC 7748's strings read as little-endian, and a point is (u, 0).
    On Ed25519 they are RFC 8032's, and a point is (its encoding, 0).
    """

    def __init__(self, source: str | Parameters | Path) -> None:
        self.source = source
        self.handle = c_void_p()
        if isinstance(source, str):
            _require(lib().curvecard_curve_from_name(self.handle, None, os.fsencode(source)))
        elif isinstance(source, Parameters):
            _require(lib().curvecard_curve_from_parameters(self.handle, None, _to_c(source)))
        else:
            self._load(source)
        weakref.finalize(self, lib().curvecard_curve_free, self.handle)
        name = lib().curvecard_curve_name(self.handle)
        self.name: str | None = name and name.decode()
        self.group_id: int | None = lib().curvecard_curve_group_id(self.handle) or None
        self.parameters = _from_c(lib().curvecard_curve_parameters(self.handle).contents)
        self.is_montgomery = self.parameters.form == "montgomery"
        self.is_edwards = self.parameters.form == "edwards"
        self.is_little_endian = self.is_montgomery or self.is_edwards
        self.field_bits: int = lib().curvecard_curve_field_bits(self.handle)
        self.field_bytes: int = lib().curvecard_curve_field_bytes(self.handle)
        self.scalar_bits: int = lib().curvecard_curve_scalar_bits(self.handle)
        self.scalar_bytes: int = lib().curvecard_curve_scalar_bytes(self.handle)

    def _load(self, path: Path) -> None:
        message = create_string_buffer(c.MESSAGE_BYTES)
        if lib().curvecard_curve_from_file(self.handle, None, os.fsencode(path), message):
            cause = OSError(get_errno(), None) if get_errno() else None
            raise CurvecardError(f"{path}: {message.value.decode()}") from cause

    def path(self, info: CardInfo, generic: bool = False, operation: str = "mul") -> str:
        """How a card of this description reduces in the curve's field. Raises why it cannot."""
        return _path(self.handle, info, generic, operation)

    def is_served(self, info: CardInfo, operation: str = "mul") -> bool:
        try:
            self.path(info, operation=operation)
        except StatusError:
            return False
        return True

    def operand(self, name: str, path: str, beats: int) -> int | None:
        """An operand of abi.toml for a job on that path, unless the curve does not determine it."""
        if name not in _OPERANDS:
            return None
        value = create_string_buffer(beats * ABI["beat_bytes"])
        arguments = ABI.enums["path"][path], _OPERANDS.index(name), value, len(value)
        missing = lib().curvecard_curve_operand(self.handle, *arguments)
        return None if missing else int.from_bytes(value.raw)

    def sample_point(self) -> Point:
        result = self.read_pair(partial(lib().curvecard_curve_sample_point, self.handle))
        _require(result.status)
        x, y = result.outputs
        return x, y

    def software_mul(self, k: int, point: Point | None = None) -> Result:
        request = Mul(self, k, point).request()
        return self.read_pair(partial(lib().curvecard_software_perform, None, request))

    def read_pair(self, function: Callable[..., int], size: int | None = None) -> Result:
        """Calls a function that writes two outputs, each of a coordinate's size unless told."""
        pair = [create_string_buffer(size or self.field_bytes) for _ in range(2)]
        if status := Status(function(*pair)):
            return Result(status)
        order: Literal["little", "big"] = "little" if self.is_little_endian else "big"
        return Result(status, outputs=tuple(int.from_bytes(each.raw, order) for each in pair))


@dataclass(frozen=True)
class _Request(ABC):
    curve: Curve

    @abstractmethod
    def request(self) -> c.Request: ...

    def make(self, job: c_void_p, card: c_void_p) -> int:
        return int(lib().curvecard_job_new(job, card, self.request()))

    def outputs(self, job: c_void_p) -> tuple[int, ...]:
        return ()

    def _request(self, operation: str, **members: object) -> c.Request:
        return c.Request(c.OPERATIONS.index(operation), self.curve.handle, **members)

    def _number(self, value: int) -> c.Number:
        if self.curve.is_little_endian:
            return c.number(value.to_bytes(self.curve.field_bytes, "little"))
        return c.number(value)

    def _point(self, point: Point) -> c.Point:
        return c.Point(*map(self._number, point))

    def _pair(self, job: c_void_p, size: int) -> tuple[int, ...]:
        result = self.curve.read_pair(partial(lib().curvecard_job_result, job), size)
        _require(result.status)
        return result.outputs


@dataclass(frozen=True)
class Mul(_Request):
    k: int
    point: Point | None = None
    """None is the curve's generator."""

    def request(self) -> c.Request:
        if self.point is None:
            return self._request("mul_base", k=self._number(self.k))
        return self._request("mul", k=self._number(self.k), point=self._point(self.point))

    def outputs(self, job: c_void_p) -> tuple[int, ...]:
        return self._pair(job, self.curve.field_bytes)


@dataclass(frozen=True)
class Check(_Request):
    point: Point

    def request(self) -> c.Request:
        return self._request("check", point=self._point(self.point))


@dataclass(frozen=True)
class Sign(_Request):
    private_key: int
    nonce: int
    digest: bytes

    def request(self) -> c.Request:
        private_key, k = c.number(self.private_key), c.number(self.nonce)
        return self._request("sign", private_key=private_key, k=k, digest=c.number(self.digest))

    def outputs(self, job: c_void_p) -> tuple[int, ...]:
        return self._pair(job, self.curve.scalar_bytes)


@dataclass(frozen=True)
class Verify(_Request):
    public_key: Point
    digest: bytes
    signature: tuple[int, int]

    def request(self) -> c.Request:
        point, signature = (
            self._point(self.public_key),
            c.Signature(*map(self._number, self.signature)),
        )
        return self._request(
            "verify", point=point, digest=c.number(self.digest), signature=signature
        )


@dataclass(frozen=True)
class Power:
    """Unlike in C, the time depends on the exponent's length."""

    modulus: Modulus
    base: int
    exponent: int

    def make(self, job: c_void_p, card: c_void_p) -> int:
        k = c.number(self.exponent.to_bytes(-(-self.exponent.bit_length() // 8)))
        members = {"modulus": self.modulus.handle, "base": c.number(self.base), "k": k}
        request = c.Request(c.OPERATIONS.index("power"), **members)
        return int(lib().curvecard_job_new(job, card, request))

    def outputs(self, job: c_void_p) -> tuple[int, ...]:
        power = create_string_buffer(self.modulus.bytes)
        _require(lib().curvecard_job_result(job, power, None))
        return (int.from_bytes(power.raw),)


@dataclass(frozen=True)
class Raw:
    """A job for any program. The operands start with the field constants."""

    program: int
    field: int
    operand_beats: int
    operands: Sequence[int]

    def record(self) -> bytes:
        """With the tag zero."""
        header = _JOB_HEADER.pack(
            abi=ABI["abi_version"],
            program=self.program,
            field=self.field,
            operand_count=len(self.operands),
            operand_beats=self.operand_beats,
        )
        size = self.operand_beats * ABI["beat_bytes"]
        return header + b"".join(operand.to_bytes(size, "little") for operand in self.operands)

    def make(self, job: c_void_p, card: c_void_p) -> int:
        operands = (c.Number * len(self.operands))(*map(c.number, self.operands))
        header = self.program, self.field, self.operand_beats
        return int(lib().curvecard_job_raw(job, card, *header, operands, len(operands)))

    def outputs(self, job: c_void_p) -> tuple[int, ...]:
        output = create_string_buffer(_MAX_OUTPUT_BYTES)
        outputs = []
        for index in range(lib().curvecard_job_output_count(job)):
            _require(lib().curvecard_job_output(job, index, output, len(output)))
            outputs.append(int.from_bytes(output.raw))
        return tuple(outputs)


Job = Mul | Check | Sign | Verify | Power | Raw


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

    def header(self, job: Job) -> dict[str, int]:
        return _JOB_HEADER.unpack(self.record(job))

    def record(self, job: Job) -> bytes:
        """What the job would be sent as."""
        handle = c_void_p()
        try:
            _require(job.make(handle, self._handle), self.path)
            start = lib().curvecard_job_header(handle)
            header = _JOB_HEADER.unpack(string_at(start, _JOB_HEADER.size))
            beats = header["operand_count"] * header["operand_beats"]
            return string_at(start, _JOB_HEADER.size + beats * ABI["beat_bytes"])
        finally:
            lib().curvecard_job_free(handle)

    def eddsa(self, call: str, eddsa: c.Eddsa, buffer: object) -> Status:
        """One of the blocking calls `curvecard_eddsa_*`."""
        function = getattr(lib(), f"curvecard_eddsa_{call}")
        return self._job_status(function(self._handle, eddsa, buffer))

    def run(self, job: Job) -> Result:
        return self.run_all([job])[0]

    def run_all(self, jobs: Iterable[Job]) -> list[Result]:
        """Queues the jobs all at once. Raises an error unless each is answered or refused."""
        return self.run_timed(jobs)[0]

    def run_timed(
        self, jobs: Iterable[Job], after_each: Callable[[], None] | None = None
    ) -> tuple[list[Result], float]:
        """`run_all`, and the seconds from the first record out to the last one in."""
        jobs = list(jobs)
        handles: list[c_void_p] = []
        refusals = []
        try:
            for job in jobs:
                handles.append(c_void_p())
                refusals.append(self._job_status(job.make(handles[-1], self._handle)))
            made = [handle for handle in handles if handle]
            batch = (c_void_p * len(made))(*made)
            start = time.perf_counter()
            _require(lib().curvecard_submit(self._handle, batch, len(batch)), self.path)
            if after_each:
                for handle in made:
                    _require(lib().curvecard_collect(self._handle, byref(handle), 1), self.path)
                    after_each()
            _require(lib().curvecard_collect(self._handle, batch, len(batch)), self.path)
            seconds = time.perf_counter() - start
            results = [
                self._result(job, handle) if handle else Result(refusal)
                for job, handle, refusal in zip(jobs, handles, refusals, strict=True)
            ]
            return results, seconds
        finally:
            for handle in handles:
                lib().curvecard_job_free(handle)

    def _job_status(self, status: int) -> Status:
        _require(min(status, 0), self.path)
        return Status(status)

    def _result(self, job: Job, handle: c_void_p) -> Result:
        status = self._job_status(lib().curvecard_job_status(handle))
        outputs = () if status else job.outputs(handle)
        return Result(status, lib().curvecard_job_cycles(handle), outputs)


def config_info(config: Config) -> CardInfo:
    """The part of a card's description that decides what it serves."""
    return {
        "width": config.width,
        "units": config.unit_mask,
        "named_fields": config.named_field_mask,
    }


def info_bytes(info: CardInfo, member: str) -> bytes:
    """An array among a card's `card_info`."""
    size = next(m.bytes for m in _CARD_INFO.members if m.name == member)
    return info[member].to_bytes(size, "little")


def config_name(info: CardInfo) -> str:
    return info_bytes(info, "config").rstrip(b"\0").decode(errors="replace")
