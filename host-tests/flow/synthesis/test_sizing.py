import subprocess

import pytest

from curvecard import paths
from hw.flow.synthesis.parts import PCIE_PARTS, XILINX_DSP_BITS, Part
from hw.flow.synthesis.resources import Resources, count_resources

SIZED = "binary", "prime", "dual", "wide"


def test_luts_count_in_every_use():
    ecp5 = {"LUT4": 100, "CCU2C": 10, "TRELLIS_DPR16X4": 1, "TRELLIS_FF": 7, "DP16KD": 2}
    assert count_resources(ecp5) == Resources(126, 7, 0, 2)
    xilinx = {"LUT6": 9, "RAM32M": 1, "CARRY4": 5, "FDSE": 2, "DSP48E1": 3, "RAMB18E1": 3}
    assert count_resources(xilinx) == Resources(13, 2, 3, 1.5)


def test_a_cell_of_unknown_size_is_not_passed_over():
    with pytest.raises(ValueError, match="URAM288"):
        count_resources({"URAM288": 1})


@pytest.mark.parametrize(
    ("engine", "count"),
    [(Resources(100, 10, 0, 1), 7), (Resources(10, 10, 30, 1), 2), (Resources(10, 10, 0, 2.5), 5)],
)
def test_the_scarcest_resource_decides(engine, count):
    assert Part("", "", Resources(1010, 2000, 100, 20)).engines_within_share(engine) == count


@pytest.mark.parametrize("board", PCIE_PARTS)
def test_each_board_is_sized_for_the_configs_that_are_meant_for_one(board):
    assert all(PCIE_PARTS[board].engines(config) for config in SIZED)
    assert PCIE_PARTS[board].engines("unmeasured") is None


@pytest.mark.parametrize("config", SIZED)
def test_a_config_is_sized_with_a_xilinx_parts_dsp_blocks(config, tmp_path):
    package = tmp_path / f"{config}-xilinx/cc_config_pkg.sv"
    subprocess.run(["make", f"GEN={tmp_path}", package], cwd=paths.ROOT, check=True)
    assert f"DSP_BITS = {XILINX_DSP_BITS};" in package.read_text()
