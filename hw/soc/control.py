"""The card's state: reset, start, and the errors that stop it."""

from litex.gen import LiteXModule
from migen import FSM, Cat, If, NextState, NextValue, Signal

from curvecard_abi import PCIE
from hw.soc.registers import Registers
from hw.soc.streams import Value

_STATE, _COMMAND, _ERROR = (PCIE.enums[name] for name in ("state", "command", "error"))


class Control(LiteXModule):
    def __init__(self, registers: Registers, bus_master: Value) -> None:
        self.faults = {name: Signal(name=f"{name}_fault") for name in _ERROR.values}
        self.setup_is_valid = Signal()
        self.dma_is_over = Signal()
        self.engines_resetting = Signal()

        self.errors = Signal(_ERROR.bits)
        self.stopped = Signal()
        self.starting = Signal()
        self.running = Signal()
        self.draining = Signal()
        self.clear = Signal()
        self.reset_engines = Signal()
        self.may_report = Signal()

        reset, start = (
            registers.written["command"] & (registers["command"] == _COMMAND[name])
            for name in ("reset", "start")
        )
        faults = Cat(self.faults[name] for name in sorted(self.faults, key=_ERROR.__getitem__))
        self.sync += If(self.clear, self.errors.eq(0)).Else(self.errors.eq(self.errors | faults))

        # Writes may have been dropped while bus mastering was off, so no report may count them.
        started = Signal()
        mastering = bus_master & (self.errors & _ERROR["bus_master"] == 0)
        self.comb += [
            self.faults["bus_master"].eq(started & ~bus_master),
            self.may_report.eq(started & mastering),
        ]

        state = Signal(_STATE.bits, reset=_STATE["resetting"])
        self.comb += registers["state"].eq(state)
        self.fsm = fsm = FSM(reset_state="RESET_ENGINES")
        fsm.act(
            "RESET_ENGINES",
            self.clear.eq(1),
            self.reset_engines.eq(1),
            NextValue(started, 0),
            If(self.engines_resetting, NextState("RELEASE_ENGINES")),
        )
        fsm.act(
            "RELEASE_ENGINES", self.clear.eq(1), If(~self.engines_resetting, NextState("STOPPED"))
        )
        fsm.act(
            "STOPPED",
            state.eq(_STATE["stopped"]),
            self.stopped.eq(1),
            If(
                start,
                self.starting.eq(self.setup_is_valid),
                self.faults["setup"].eq(~self.setup_is_valid),
                NextValue(started, self.setup_is_valid),
                NextState("STARTED"),
            ),
            If(reset, NextState("DRAIN")),
        )
        fsm.act(
            "STARTED",
            If(self.errors == 0, state.eq(_STATE["running"]), self.running.eq(bus_master)).Else(
                state.eq(_STATE["failed"])
            ),
            If(reset, NextState("DRAIN")),
        )
        fsm.act("DRAIN", self.draining.eq(1), If(self.dma_is_over, NextState("RESET_ENGINES")))
