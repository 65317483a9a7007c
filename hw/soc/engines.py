"""The cluster in its own clock domain. Two FIFOs and a reset handshake are all that cross."""

from litex.gen import LiteXModule
from litex.soc.interconnect.stream import AsyncFIFO, Endpoint
from migen import Cat, ClockDomain, ClockDomainsRenamer, ClockSignal, If, Instance, Signal
from migen.genlib.cdc import MultiReg

from curvecard_abi.image import HASH_WORDS
from curvecard_abi.isa import ISA
from hw.soc.microcode import Microcode
from hw.soc.streams import BEATS, WORD_BITS, Value

_FIFO_BEATS = 16
_RESET_CYCLES = 15  # The cluster needs 8.


class Engines(LiteXModule):
    """`resetting` rises after `reset` has risen, and falls after it has fallen.

    `clear` resets this side of the FIFOs, and must be high for all of that time.
    """

    def __init__(self, jobs: Endpoint, microcode: Microcode, clear: Value, clock_khz: int) -> None:
        self.reset = Signal()
        self.resetting = Signal()

        self.cd_near = ClockDomain("near")
        self.cd_cluster = ClockDomain("cluster")
        self.comb += [
            self.cd_near.clk.eq(ClockSignal()),
            self.cd_near.rst.eq(clear),
            self.cd_cluster.clk.eq(ClockSignal("engine")),
        ]
        self.inward = _crossing([("is_code", 1), *BEATS], "near", "cluster")
        self.outward = _crossing(BEATS, "cluster", "near")
        self.results = self.outward.source

        # Microcode goes ahead of the jobs, through the same FIFO.
        code, inward = microcode.source, self.inward.sink
        self.comb += If(
            microcode.loading,
            code.connect(inward, keep={"valid", "ready"}),
            inward.is_code.eq(1),
            inward.data.eq(Cat(code.word, code.index)),
        ).Else(jobs.connect(inward))
        self._cross_reset()
        self._add_cluster(len(code.index), clock_khz)

    def _cross_reset(self) -> None:
        request, done = Signal(reset=1), Signal()
        held = Signal(max=_RESET_CYCLES + 1)
        self.sync += request.eq(self.reset)
        self.specials += MultiReg(request, self.cd_cluster.rst, "engine", reset=1)
        self.sync.engine += [
            If(~self.cd_cluster.rst, held.eq(0)).Elif(held != _RESET_CYCLES, held.eq(held + 1)),
            done.eq(held == _RESET_CYCLES),
        ]
        self.specials += MultiReg(done, self.resetting)

    def _add_cluster(self, index_bits: int, clock_khz: int) -> None:
        inward, outward = self.inward.source, self.outward.sink
        word, index = inward.data[:WORD_BITS], inward.data[WORD_BITS:][:index_bits]
        is_code = inward.valid & inward.is_code
        job_ready, code_write = Signal(), Signal()
        code_address = Signal(ISA.fields["target"].bits)
        code_word, code_hash = Signal(WORD_BITS), Signal(HASH_WORDS * WORD_BITS)
        self.comb += inward.ready.eq(inward.is_code | job_ready)
        self.sync.cluster += [
            If(is_code & (index < HASH_WORDS), code_hash.eq(Cat(code_hash[WORD_BITS:], word))),
            code_write.eq(is_code & (index >= HASH_WORDS)),
            code_address.eq(index - HASH_WORDS),
            code_word.eq(word),
        ]
        self.specials += Instance(
            "cc_cluster",
            p_CLOCK_KHZ=Instance.PreformattedParam(str(clock_khz)),
            i_clk_i=self.cd_cluster.clk,
            i_rst_i=self.cd_cluster.rst,
            i_code_write_i=code_write,
            i_code_addr_i=code_address,
            i_code_data_i=code_word,
            i_code_hash_i=code_hash,
            i_job_valid_i=inward.valid & ~inward.is_code,
            o_job_ready_o=job_ready,
            i_job_data_i=inward.data,
            i_job_last_i=inward.last,
            o_result_valid_o=outward.valid,
            i_result_ready_i=outward.ready,
            o_result_data_o=outward.data,
            o_result_last_o=outward.last,
            o_idle_o=Signal(name="cluster_idle"),
        )


def _crossing(layout: list[tuple[str, int]], source: str, target: str) -> AsyncFIFO:
    fifo = AsyncFIFO(layout, _FIFO_BEATS, buffered=True)
    return ClockDomainsRenamer({"write": source, "read": target})(fifo)
