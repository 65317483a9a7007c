"""Writes the status block, makes sure that it has landed, and interrupts."""

from litex.gen import LiteXModule
from litex.soc.interconnect.stream import Endpoint
from migen import FSM, If, NextState, NextValue, Signal

from curvecard_abi import PCIE
from hw.soc.link import Link
from hw.soc.reads import Reads
from hw.soc.streams import BEAT_BITS, FENCE_SLOT, REQUESTS, Value, member


class Reporter(LiteXModule):
    """An MSI takes its own path through the PCIe core, and can overtake writes queued there.

    A read cannot, so the reporter reads the status block back first. While `closing`, it makes
    that read once more without a report, which shows that every result has landed too.
    """

    def __init__(self, link: Link, reads: Reads, address: Value, status: dict[str, Value]) -> None:
        self.enable = Signal()
        self.due = Signal()
        self.closing = Signal()

        self.requests = request = Endpoint(REQUESTS)
        self.reported = Signal()
        self.idle = Signal()

        block = Signal(BEAT_BITS)
        fields = {name: member(PCIE.structs["status_block"], name, block) for name in status}
        closed = Signal()
        to_report = (
            self.enable & ~self.closing & (self.due | (status["errors"] != fields["errors"]))
        )
        to_close = self.enable & self.closing & ~closed
        self.sync += If(self.reported, *(fields[name].eq(status[name]) for name in status))
        self.comb += [
            request.address.eq(address),
            request.beats.eq(1),
            request.tag.eq(FENCE_SLOT),
            request.data.eq(block),
            request.last.eq(1),
        ]

        self.fsm = fsm = FSM()
        fsm.act(
            "IDLE",
            If(to_report, self.reported.eq(1), NextState("WRITE"))
            .Elif(to_close, NextValue(closed, 1), NextState("READ"))
            .Else(self.idle.eq(1)),
        )
        fsm.act(
            "WRITE",
            request.valid.eq(1),
            request.write.eq(1),
            If(request.ready, If(self.enable, NextState("READ")).Else(NextState("IDLE"))),
        )
        fsm.act("READ", request.valid.eq(1), If(request.ready, NextState("WAIT")))
        fsm.act(
            "WAIT",
            If(
                ~reads.pending[FENCE_SLOT],
                If(self.closing, NextState("IDLE")).Else(NextState("INTERRUPT")),
            ),
        )
        fsm.act(
            "INTERRUPT",
            link.msi.valid.eq(self.enable & link.msi_enable),
            If(link.msi.ready | ~link.msi.valid, NextState("IDLE")),
        )
