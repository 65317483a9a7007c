"""Packets on the ports of the simulation top."""

from cocotbext.pcie.core.tlp import Tlp

from soc.pins import Drain, Feed, Pins
from support.records import BEAT


def _swap_words(data):
    return b"".join(data[at : at + 4][::-1] for at in range(0, len(data), 4))


class SimulationTop:
    clock, reset = "pcie_clk", "pcie_rst"

    def __init__(self, dut, core):
        self.core, self.pins, self.engine_clock = core, Pins(dut), dut.engine_clk
        self._rx = Feed(self.pins, "rx_")
        self.streams = self._rx, Drain(self.pins, "tx_", ("data", "keep"), self._take)

    def inject(self, tlp):
        data = _swap_words(tlp.pack())
        beats = (data[at : at + BEAT].ljust(BEAT, b"\xee") for at in range(0, len(data), BEAT))
        self._rx.send([{"data": int.from_bytes(beat, "little")} for beat in beats])

    def _take(self, beats):
        data = b"".join(b["data"].to_bytes(BEAT, "little")[: b["keep"].bit_count()] for b in beats)
        tlp = Tlp.unpack(_swap_words(data))
        assert len(data) == tlp.get_header_size() + (4 * tlp.length if tlp.has_data() else 0)
        if not tlp.is_completion():
            assert tlp.requester_id == self.core.pcie_id
            assert (tlp.get_header_size() == 16) == (tlp.address >= 1 << 32)
        self.core.take(tlp)

    def drive(self, willing):
        self._msi_ready = willing
        self.pins.drive(
            msi_ready=willing,
            pci_id=int(self.core.pcie_id),
            bus_master_enable=self.core.bus_master_enable,
            msi_enable=self.core.msi.msi_enable,
        )

    def interrupts(self):
        return self._msi_ready and self.pins["msi_valid"]
