"""What goes into the simulator, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass

from curvecard_abi import ABI

STATUS = ABI.enums["status"]
_STATUS_NAMES = {status.value: name for name, status in STATUS.values.items()}


@dataclass(frozen=True)
class Job:
    program: int
    field_word: int
    # RM, RF and RQ.
    constants: tuple[int, int, int]
    inputs: Sequence[int] = ()
    # The size of each operand and output. None stands for a whole register.
    operand_beats: int | None = None


@dataclass(frozen=True)
class Outcome:
    status: int
    outputs: tuple[int, ...] = ()

    @property
    def status_name(self) -> str | None:
        return _STATUS_NAMES.get(self.status)


@dataclass(frozen=True)
class Meaningless:
    """Stands for a value that the architecture does not define, and for all that is made of it."""

    address: int
    reason: str

    def __str__(self) -> str:
        return f"the result of the instruction at {self.address} is meaningless: {self.reason}"


class MeaninglessError(Exception):
    """A meaningless value decides the job's course, its status or an output."""

    def __init__(self, cause: Meaningless) -> None:
        super().__init__(str(cause))
        self.cause = cause


class UndefinedError(Exception):
    """The architecture gives this operation no meaning."""


class StopError(Exception):
    """Ends the job without outputs."""

    def __init__(self, status: str) -> None:
        super().__init__(status)
        self.status = STATUS[status]
