"""Packets on the ports of the UltraScale+ core in the XCU1525's project, as cocotbext-pcie's model
of that core packs them."""

from cocotbext.pcie.core.tlp import Tlp
from cocotbext.pcie.xilinx.us.interface import UsPcieFrame
from cocotbext.pcie.xilinx.us.tlp import Tlp_us

from soc.pins import Drain, Feed, Pins

_LANES = 4
_MEMORY_ENABLE, _BUS_MASTER_ENABLE = 0b010, 0b100


def _beats(frame, user=0):
    beats = []
    for at in range(0, len(frame.data), _LANES):
        words = frame.data[at : at + _LANES]
        data = sum(word << 32 * lane for lane, word in enumerate(words))
        beats.append({"data": data, "keep": (1 << len(words)) - 1, "user": 0 if at else user})
    return beats


def _frame(beats):
    frame = UsPcieFrame()
    for beat in beats:
        lanes = (lane for lane in range(_LANES) if beat["keep"] >> lane & 1)
        frame.data += (beat["data"] >> 32 * lane & 0xFFFF_FFFF for lane in lanes)
    return frame


class UltrascaleTop:
    clock, reset = "user_clk", "user_reset"

    def __init__(self, dut, core):
        self.core, self.engine_clock = core, dut.clk300_p
        self.pins = pins = Pins(dut.pcie_support.pcie_usp_i)
        self._requests, self._completions = Feed(pins, "m_axis_cq_t"), Feed(pins, "m_axis_rc_t")
        self.streams = (
            self._requests,
            self._completions,
            Drain(pins, "s_axis_rq_t", ("data", "keep", "user"), self._take_request),
            Drain(pins, "s_axis_cc_t", ("data", "keep"), self._take_completion),
        )
        self._interrupting = False

    def inject(self, tlp):
        if tlp.is_completion():
            self._completions.send(_beats(Tlp_us(tlp).pack_us_rc()))
        else:
            self._requests.send(_beats(Tlp_us(tlp).pack_us_cq(), tlp.first_be | tlp.last_be << 4))

    def _take_request(self, beats):
        frame = _frame(beats)
        frame.first_be, frame.last_be = beats[0]["user"] & 0xF, beats[0]["user"] >> 4
        tlp = Tlp(Tlp_us.unpack_us_rq(frame))
        assert len(tlp.data) == (4 * tlp.length if tlp.has_data() else 0)
        tlp.requester_id = self.core.pcie_id
        self.core.take(tlp)

    def _take_completion(self, beats):
        frame = _frame(beats)
        tlp = Tlp(Tlp_us.unpack_us_cc(frame))
        assert len(frame.data) == 3 + tlp.length
        tlp.completer_id = self.core.pcie_id
        self.core.take(tlp)

    def drive(self, willing):
        self.pins.drive(
            cfg_function_status=_MEMORY_ENABLE | _BUS_MASTER_ENABLE * self.core.bus_master_enable,
            cfg_interrupt_msi_enable=self.core.msi.msi_enable,
            cfg_interrupt_msi_sent=self._interrupting,
        )

    def interrupts(self):
        self._interrupting = bool(self.pins["cfg_interrupt_msi_int"])
        return self._interrupting
