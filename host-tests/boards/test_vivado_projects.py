"""The boards' projects, as far as they can be checked without Vivado."""

import json
import os
import re
import subprocess

import pytest

from curvecard import paths
from curvecard_abi.image import hash_words, read_image
from soc.simulator import simulate
from soc.vendor_cells import black_boxes
from support.configs import CONFIGS

BOARDS = ["acorn", "xcu1525"]
GUIDE = "docs/guide/boards.md"
WAIVERS = [paths.ROOT / "hw/soc/generated.vlt", paths.ROOT / "host-tests/soc/vendor.vlt"]


def make(target, directory, *settings, **options):
    command = ["make", "--silent", "-C", paths.ROOT, target, f"PROJECTS={directory}", *settings]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def write_project(directory, board, *settings):
    """Then moves it, so that a path into the old place would show."""
    run = make("project", directory, f"BOARD={board}", *settings)
    assert run.returncode == 0, run.stderr
    return (directory / board).rename(directory / "moved")


def lint(project):
    boxes = project.parent / "vendor_cells.sv"
    boxes.write_text(black_boxes(project))
    names = re.findall(r"^read_verilog .*\{(.+)\}", (project / "cc_soc.tcl").read_text(), re.M)
    command = ["verilator", "--lint-only", "--top-module", "cc_soc", "--timescale", "1ns/1ps"]
    subprocess.run(
        [*command, *WAIVERS, boxes, *(project / n for n in names)], check=True, timeout=140
    )


@pytest.mark.parametrize(
    ("board", "config"),
    [
        ("acorn", "dual"),
        ("xcu1525", "binary"),
        pytest.param("xcu1525", "wide", marks=pytest.mark.long),
    ],
)
def test_a_project_is_whole_and_lints(board, config, tmp_path):
    project = write_project(tmp_path, board, f"CONFIG={config}", "ENGINES=2", "MHZ=100")
    lint(project)
    tcl, verilog = ((project / f"cc_soc.{kind}").read_text() for kind in ("tcl", "v"))
    package = (project / "cc_config_pkg.sv").read_text()
    assert "ENGINES = 2;" in package and f"WIDTH = {CONFIGS[config].width};" in package
    image = paths.image(config).read_bytes()
    assert all(f"'h{word:x};" in verilog for word in (*hash_words(image), read_image(image)[-1]))
    assert re.search(r"\.CLOCK_KHZ *\(100000\)", verilog)
    assert re.search(r"DEVICE_ID \{7024\}.*class_code_base \{10\}", tcl, re.I | re.S)

    assert re.search(r"temperature\w* <= ", verilog)
    assert re.search(r"SPI_FALL_EDGE YES.*write_bitstream.*write_cfgmem", tcl, re.S)
    assert board != "acorn" or all(
        setting in tcl for setting in ("MSI_64b {True}", "OVERTEMPPOWERDOWN", "EXTMASTERCCLK_EN")
    )

    assert re.search(r"place_design.*phys_opt_design -directive AddRetime.*route_design", tcl, re.S)

    # Each constraint is read at the right step, and finds what it names.
    assert re.search(r"synth_design.*source crossings.tcl.*opt_design", tcl, re.S)
    assert re.search(r"route_design.*source sign_off.tcl.*write_bitstream", tcl, re.S)
    scripts = "".join((project / name).read_text() for name in re.findall(r"source (\S+)", tcl))
    for net in re.findall(r"get_nets (\w+)", scripts):
        assert re.search(rf'dont_touch = "true" \*\)\nwire +{net};', verilog)
    for cell in re.findall(r"get_cells (\w+)", scripts):
        assert re.search(rf"^\w+ {cell}\(", verilog, re.M)

    ports = re.findall(r"^ +(?:input|output) +\w+ +(?:\[.*\] +)?(\w+)", verilog, re.M)
    placed = re.findall(r"LOC \w+ \[get_ports \{(\w+)", (project / "cc_soc.xdc").read_text())
    assert set(ports) == set(placed) != set()


def test_the_guide_s_new_board_gets_a_whole_project(tmp_path):
    (source,) = re.findall(r"(?s)```python\n(.*?)```", (paths.ROOT / GUIDE).read_text())
    (tmp_path / "boards/kc705").mkdir(parents=True)
    (tmp_path / "boards/kc705/soc.py").write_text(source)
    project = write_project(tmp_path, "kc705", f"BOARD_FOLDERS={tmp_path}/boards", "CONFIG=paper")
    lint(project)
    assert "Class_Code_Base {10}" in (project / "cc_soc.tcl").read_text()


def test_the_rtl_counts_the_ones_of_constants_only():
    """Vivado refuses anything else. It never sees the assertions."""
    files = (paths.ROOT / "hw").rglob("*.sv")
    sources = (path.read_text() for path in files if "formal" not in path.parts[-3:])
    arguments = {found for text in sources for found in re.findall(r"\$countones\((\w+)", text)}
    assert arguments and all(map(str.isupper, arguments))


@pytest.mark.long
@pytest.mark.parametrize("board", BOARDS)
def test_a_project_lints_with_its_default_engines(board, tmp_path):
    lint(write_project(tmp_path, board, "CONFIG=binary"))


def test_the_default_engines_fill_the_share_of_the_part(tmp_path):
    package = (write_project(tmp_path, "acorn", "CONFIG=wide") / "cc_config_pkg.sv").read_text()
    engines = int(re.search(r"ENGINES = (\d+);", package)[1])
    luts = json.loads((paths.ROOT / "hw/flow/synthesis/area.json").read_text())["wide"]["xc7"][
        "luts"
    ]
    assert engines * luts <= 0.7 * 134_600 < (engines + 1) * luts


def test_the_build_runs_vivado_in_the_project_and_fails_with_it(tmp_path):
    mock = tmp_path / "vivado"
    mock.write_text('#!/bin/sh\ntest -f "$4" && echo "mock: $*"\nexit 1\n')
    mock.chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    run = make("bitstream", tmp_path, "CONFIG=paper", env=environment)
    assert "mock: -mode batch -source cc_soc.tcl" in run.stdout
    assert run.returncode != 0


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("BOARD=arty", "acorn ecpix5 trellisboard versa xcu1525"),
        ("ENGINES=0", "--engines"),
        ("MHZ=fast", "--mhz"),
        ("CONFIG=huge", "CONFIG is one of: binary dual"),
    ],
)
def test_a_bad_setting_is_refused(setting, complaint, tmp_path):
    run = make("project", tmp_path, setting)
    assert run.returncode != 0 and complaint in run.stderr and "Traceback" not in run.stderr


# The cases that need neither the real cluster nor the simulation top's short time-out.
ULTRASCALE_CASES = {
    "ring_cases": [
        "completions_come_split_and_out_of_order",
        "the_link_pushes_back",
        "everything_is_above_4_gib",
        "short_and_long_headers_alternate",
    ],
    "fault_cases": [
        "a_completion_is_poisoned",
        "a_read_is_refused",
        "stray_completions_are_dropped",
        "bus_mastering_is_turned_off",
    ],
    "register_cases": [
        "registers_have_no_aliases",
        "only_whole_words_are_served",
        "a_completion_has_the_traffic_class_and_attributes_of_its_read",
    ],
    "report_cases": ["an_interrupt_waits_for_writes_queued_in_the_core"],
}


@pytest.mark.long
@pytest.mark.parametrize(("module", "cases"), ULTRASCALE_CASES.items(), ids=ULTRASCALE_CASES)
def test_the_xcu1525_moves_jobs_through_its_adapters(module, cases, tmp_path):
    assert simulate("xcu1525", f"soc.{module}", tmp_path, cases) == len(cases)
