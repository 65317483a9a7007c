"""The simulation top: the shell with ports in the place of the vendor's PCIe core."""

from litepcie.common import get_bar_mask, msi_layout, phy_layout
from litex.gen import LiteXContext, LiteXModule
from litex.gen.fhdl import verilog
from litex.soc.interconnect.stream import Endpoint
from migen import ClockDomain, Signal

from curvecard_abi import PCIE, Config
from hw.soc.link import Link
from hw.soc.shell import Clocks, Shell
from hw.soc.streams import BEAT_BITS

# The simulator chooses the engines' clock, so none is reported. The time-out is 1,024 cycles.
CLOCKS = Clocks(pcie_mhz=125, engine_mhz=0, read_timeout_microseconds=8.192)


class _Phy:
    """What LitePCIe's endpoint needs of a PHY, in the form of the 7-series one."""

    endianness = "big"
    data_width = BEAT_BITS
    bar0_mask = get_bar_mask(PCIE["bar_bytes"])

    def __init__(self) -> None:
        self.sink = Endpoint(phy_layout(BEAT_BITS))
        self.source = Endpoint(phy_layout(BEAT_BITS))
        self.msi = Endpoint(msi_layout())
        self.id = Signal(16)


class _Top(LiteXModule):
    def __init__(self, config: Config, image: bytes) -> None:
        self.cd_sys = ClockDomain()
        self.cd_engine = ClockDomain(reset_less=True)
        phy = _Phy()
        bus_master, msi_enable, idle = Signal(), Signal(), Signal()
        self.shell = Shell(Link(phy, bus_master, msi_enable), config, image, CLOCKS)
        self.comb += idle.eq(self.shell.idle & ~phy.sink.valid & ~phy.source.valid)

        self.ports = {
            "pcie_clk": self.cd_sys.clk,
            "pcie_rst": self.cd_sys.rst,
            "engine_clk": self.cd_engine.clk,
            "msi_valid": phy.msi.valid,
            "msi_ready": phy.msi.ready,
            "pci_id": phy.id,
            "bus_master_enable": bus_master,
            "msi_enable": msi_enable,
            "idle": idle,
            "tx_keep": phy.sink.be,
        }
        for name, stream in ("rx", phy.source), ("tx", phy.sink):
            self.ports[f"{name}_data"] = stream.dat
            self.ports |= {f"{name}_{s}": getattr(stream, s) for s in ("valid", "ready", "last")}
        for name, signal in self.ports.items():
            signal.name_override = name


def simulation_verilog(config: Config, image: bytes) -> str:
    top = LiteXContext.top = _Top(config, image)
    source: str = verilog.convert(top, ios=set(top.ports.values()), name="cc_soc").main_source
    # An `always @(*)` that reads no signal never runs, and Migen writes such blocks.
    return source.replace("always @(*)", "always_comb")
