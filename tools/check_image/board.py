"""What the simulations of both kinds of board share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction

from curvecard.errors import CurvecardError
from curvecard.serial import records
from hw.flow.decode.chip import Chip
from hw.flow.gates.simulator import MICROSECOND, Clock, Simulator


def clock(mhz: float | Fraction, first_edge: int = 1) -> Clock:
    return Clock(round(MICROSECOND / mhz), first_edge)


class SimulatedBoard(ABC):
    def __init__(self, chip: Chip, oscillator_mhz: int, **clocks: Clock) -> None:
        clocks |= {"oscillator_i": clock(oscillator_mhz), "engine_clk": clock(chip.engine_mhz, 2)}
        self.pins = Simulator(chip.netlist, clocks)
        self.pins.run(2 * MICROSECOND)
        self.pins["locked"] = 1

    @abstractmethod
    def step(self) -> None: ...

    @abstractmethod
    def run(self, jobs: list[bytes], microseconds: int) -> list[bytes]:
        """The jobs' results. They may take so long, beside their time on the link."""

    def step_until(self, done: Callable[[], object], microseconds: int, failure: str) -> None:
        deadline = self.pins.now + microseconds * MICROSECOND
        while not done():
            if self.pins.now > deadline:
                raise CurvecardError(failure)
            self.step()


def split_results(stream: bytes | bytearray) -> list[bytes]:
    """The whole ones."""
    results = []
    while stream and len(stream) >= (size := records.result_size(stream)):
        results.append(bytes(stream[:size]))
        stream = stream[size:]
    return results
