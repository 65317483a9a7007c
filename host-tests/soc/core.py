"""Stands in for the FPGA's PCIe core, between cocotbext-pcie's link and the simulation top."""

import random
from collections import deque

import cocotb
from cocotb.queue import Queue
from cocotb.triggers import Timer
from cocotb.utils import get_sim_time
from cocotbext.pcie.core import Endpoint
from cocotbext.pcie.core.caps import MsiCapability
from cocotbext.pcie.core.tlp import Tlp, TlpType

from curvecard_abi import PCIE
from support.records import BEAT

CYCLE_NS = 8


def now():
    """In cycles of the PCIe clock."""
    return int(get_sim_time("ns")) // CYCLE_NS


def cycles(count):
    return Timer(count * CYCLE_NS, "ns")


def _swap_words(data):
    return b"".join(data[at : at + 4][::-1] for at in range(0, len(data), 4))


class Core(Endpoint):
    """Config space and MSI are here. Every other packet goes to or comes from the card."""

    def __init__(self, dut, engine_ns):
        super().__init__()
        self.dut = dut
        self.rng = random.Random(1)

        self.stall_chance = 0  # Of each cycle, in each direction.
        self.queue_cycles = 0  # A packet from the card waits this long. An MSI does not wait.
        self.read_cycles = lambda: 0  # A read's completions wait this long.
        self.tamper = lambda completion: [completion]  # Gives what the card gets in its place.
        self.watch = lambda request: None

        self.vendor_id, self.device_id = PCIE["vendor_id"], PCIE["device_id"]
        self.class_code = PCIE["class_code"]
        self.configure_bar(0, PCIE["bar_bytes"])
        self.msi = MsiCapability()
        self.register_capability(self.msi)
        for kind in TlpType.MEM_READ, TlpType.MEM_WRITE:
            self.register_rx_tlp_handler(kind, self._forward)

        self._beats = deque()
        self._sent = Queue()
        self._answer_at = {}
        self._delayed = []
        self._inputs = {}
        for task in self._clock_engines(engine_ns), self._clock_link(), self._send_upstream():
            cocotb.start_soon(task)

    async def reset_link(self):
        self._drive(pcie_rst=1)
        await cycles(32)
        self._beats.clear()
        self._delayed.clear()
        self._drive(pcie_rst=0)

    def inject(self, tlp):
        data = _swap_words(tlp.pack())
        for at in range(0, len(data), BEAT):
            beat = data[at : at + BEAT].ljust(BEAT, b"\xee")
            self._beats.append((int.from_bytes(beat, "little"), at + BEAT >= len(data)))

    async def handle_tlp(self, tlp):
        if not tlp.is_completion():
            return await super().handle_tlp(tlp)
        tlp.release_fc()
        self._delayed += [(self._answer_at[tlp.tag], each) for each in self.tamper(tlp)]

    async def _forward(self, tlp):
        self.inject(tlp)

    async def _send_upstream(self):
        while True:
            due, tlp = await self._sent.get()
            if due > now():
                await cycles(due - now())
            await self.send(tlp)

    def _take(self, data):
        tlp = Tlp.unpack(_swap_words(data))
        assert len(data) == tlp.get_header_size() + (4 * tlp.length if tlp.has_data() else 0)
        if not tlp.is_completion():
            assert tlp.requester_id == self.pcie_id
            assert (tlp.get_header_size() == 16) == (tlp.address >= 1 << 32)
            self.watch(tlp)
        if tlp.is_nonposted():
            self._answer_at[tlp.tag] = now() + self.read_cycles()
        self._sent.put_nowait((now() + self.queue_cycles, tlp))

    def _drive(self, **values):
        for name, value in values.items():
            if self._inputs.get(name) != value:
                self._inputs[name] = value
                getattr(self.dut, name).setimmediatevalue(int(value))

    def _release_completions(self):
        time = now()
        for due, tlp in self._delayed:
            if due <= time:
                self.inject(tlp)
        self._delayed = [entry for entry in self._delayed if entry[0] > time]

    async def _clock_engines(self, period_ns):
        clock, half = self.dut.engine_clk, Timer(500 * period_ns, "ps")
        while True:
            for level in 0, 1:
                clock.setimmediatevalue(level)
                await half

    async def _clock_link(self):
        dut, half = self.dut, Timer(CYCLE_NS // 2, "ns")
        offering, packet = False, b""
        while True:
            if self._delayed:
                self._release_completions()
            offering = offering or (bool(self._beats) and self.rng.random() >= self.stall_chance)
            taking = self.rng.random() >= self.stall_chance
            if offering:
                self._drive(rx_data=self._beats[0][0], rx_last=self._beats[0][1])
            self._drive(
                pcie_clk=0,
                rx_valid=offering,
                tx_ready=taking,
                msi_ready=taking,
                pci_id=int(self.pcie_id),
                bus_master_enable=self.bus_master_enable,
                msi_enable=self.msi.msi_enable,
            )
            await half

            if self._inputs.get("pcie_rst", 1):
                offering, packet = False, b""
            elif offering and dut.rx_ready.value:
                self._beats.popleft()
                offering = False
            if taking and not self._inputs.get("pcie_rst", 1):
                if dut.tx_valid.value:
                    beat = int(dut.tx_data.value).to_bytes(BEAT, "little")
                    packet += beat[: int(dut.tx_keep.value).bit_count()]
                    if dut.tx_last.value:
                        self._take(packet)
                        packet = b""
                if dut.msi_valid.value:
                    cocotb.start_soon(self.msi.issue_msi_interrupt())
            self._drive(pcie_clk=1)
            await half
