"""No path in the gates leads from an operand to the timing, and planted ones are found."""

import shutil
import subprocess

import pytest

from curvecard import paths
from hw.flow.gates.yosys import Design
from hw.formal.information_flow import DECLASSIFIED, leaks
from support.configs import CONFIGS

pytestmark = pytest.mark.proof


def design_of(folder):
    return Design(paths.built(folder / "netlist.json"))


@pytest.mark.parametrize("config", paths.config_names())
def test_operands_reach_the_timing_only_through_the_declassified_registers(config):
    assert leaks(design_of(paths.BUILD / "gates" / config), CONFIGS[config].units)[:3] == []


def test_each_kind_of_declassified_register_does_lead_to_the_timing():
    design = design_of(paths.BUILD / "gates/prime")
    for left_out in DECLASSIFIED:
        assert leaks(design, ["prime"], {*DECLASSIFIED} - {left_out}), left_out


# The config, the file, its text, the same with a leak, and a register that the leak's path has.
PLANTED = {
    "an early exit on a zero digit": (
        "paper",
        "hw/datapath/cc_multiplier.sv",
        "    pass_q[1] <= scheduled;\n",
        "    pass_q[1] <= scheduled;\n"
        "    if (digit == '0) pass_q[1].last <= scheduled.product.busy;\n",
        "u_multiplier.pass_q",
    ),
    "a stall on a selected register": (
        "paper",
        "hw/control/cc_context.sv",
        "!offering_q && !accumulator_busy;",
        "!offering_q && !accumulator_busy && !(head.decoded.selects && holds &&\n"
        "      busy.registers[4'(head.decoded.action.read_a + 1'b1)]);",
        "u_scoreboard",
    ),
    "a table row that changes a latency": (
        "prime",
        "hw/datapath/cc_prime_units.sv",
        "delayed_q   <= due && binary_due_i;",
        "delayed_q   <= due && (binary_due_i || row[0]);",
        "u_units.delayed_q",
    ),
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_leak_is_found(name):
    config, file, right, wrong, register = PLANTED[name]
    folder = paths.BUILD / "gates" / name.replace(" ", "-")
    source = (paths.ROOT / file).read_text()
    assert source.count(right) == 1
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    edited = folder.relative_to(paths.ROOT) / "edited.sv"
    (paths.ROOT / edited).write_text(source.replace(right, wrong))

    settings = f"GATES={edited.parent}", f"GATES_IN_PLACE_OF={file} {edited}"
    command = ["make", "--silent", *settings, f"{edited.parent}/{config}/netlist.json"]
    subprocess.run(command, cwd=paths.ROOT, check=True)
    found = leaks(design_of(folder / config), CONFIGS[config].units)
    assert found and register in found[0], found[:1]
