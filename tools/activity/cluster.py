"""The gates of a cluster, with its microcode loaded."""

from collections import Counter, deque

from curvecard import paths
from curvecard.serial.frames import BEAT
from curvecard_abi.image import read_image
from hw.flow.gates.simulator import Clock, Simulator
from hw.flow.gates.yosys import Design
from tools.activity.units import units_of_nets

_RESET_CYCLES = 8
_DRAIN_CYCLES = 32


class Cluster:
    def __init__(self, config: str) -> None:
        design = Design(paths.BUILD / f"gates/{config}/netlist.json")
        netlist = design.netlist()
        self._units = units_of_nets(design, netlist)
        self._gates = gates = Simulator(netlist, {"clk_i": Clock(1, 1)})

        gates["rst_i"] = 1
        gates.run(_RESET_CYCLES)
        gates["rst_i"], gates["code_write_i"], gates["result_ready_i"] = 0, 1, 1
        for address, word in enumerate(read_image(paths.image(config).read_bytes())):
            gates["code_addr_i"], gates["code_data_i"] = address, word
            gates.run(1)
        gates["code_write_i"] = 0
        self.run([])

    @property
    def cycles(self) -> int:
        return self._gates.now

    def toggles(self) -> Counter[str]:
        """By unit, since power-up."""
        totals: Counter[str] = Counter()
        counts = self._gates.toggles()
        for net, unit in self._units.items():
            totals[unit] += counts[net]
        return totals

    def wait(self, cycles: int) -> None:
        self._gates.run(cycles)

    def run(self, jobs: list[bytes]) -> list[bytes]:
        """Returns once every context is wiped."""
        gates, result = self._gates, b""
        results: list[bytes] = []
        beats = deque(
            (job[at : at + BEAT], at + BEAT == len(job))
            for job in jobs
            for at in range(0, len(job), BEAT)
        )
        while beats or not gates["idle_o"]:
            gates["job_valid_i"] = bool(beats)
            if beats and gates["job_ready_o"]:
                data, gates["job_last_i"] = beats.popleft()
                gates["job_data_i"] = int.from_bytes(data, "little")
            if gates["result_valid_o"]:
                result += gates["result_data_o"].to_bytes(BEAT, "little")
                if gates["result_last_o"]:
                    results, result = [*results, result], b""
            gates.run(1)
        gates.run(_DRAIN_CYCLES)
        return results
