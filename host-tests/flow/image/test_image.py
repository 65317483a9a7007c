"""From a routed design to an image and its manifest."""

import gzip
import hashlib
import json
import re
import shutil
import subprocess

import click
import pytest

from curvecard import bitstreams, paths
from curvecard.errors import CurvecardError
from curvecard_abi.manifest import find_manifests
from hw.flow.image import __main__ as steps
from hw.flow.image import pll, sign_off
from hw.flow.image.board import Build, load_board
from hw.flow.layout.part import Part
from hw.flow.layout.report import Report

SOURCE = "hw/serial/cc_ring.sv"
BOARDS = paths.ROOT / "hw/boards"


@pytest.mark.parametrize("oscillator", [12, 100])
@pytest.mark.parametrize("limit", [75, 99.99, 100, 111.1, 133.34, 149.5, 187.3])
def test_the_clock_is_legal_and_just_below_the_limit(limit, oscillator):
    found = pll.fastest(limit, oscillator)
    vco = oscillator / found.clki * found.clkfb * found.clkop
    assert oscillator / found.clki >= 1.1 * 10 - 1e-9
    assert 1.1 * 400 - 1e-9 <= vco <= 0.9 * 800
    assert 0.975 * limit <= vco / found.clkos <= limit


def close(board, crossing_ns=3.0, layout=None, **nextpnr):
    board = load_board(BOARDS / board)
    clocks = dict.fromkeys(board.fixed_clocks_mhz, 150.0) | {"engine_clk": 150.0}
    report = Report({}, clocks | nextpnr, clocks | (layout or {}), crossing_ns)
    return sign_off.close(report, board, Build(1, 130, 1)).mhz(board.oscillator_mhz)


def test_a_clock_keeps_its_margin_or_is_the_one_that_the_card_reports():
    assert 144 < close("ecpix5") <= 0.97 * 150
    assert close("versa") == 130


@pytest.mark.parametrize(
    ("board", "fault", "cause"),
    [
        ("ecpix5", {"engine_clk": 134}, "engine_clk may run at 130.0"),
        ("ecpix5", {"layout": {"engine_clk": 134}}, "engine_clk may run"),
        ("ecpix5", {"oscillator_i": 103}, "oscillator_i may run"),
        ("ecpix5", {"crossing_ns": 14.5}, "between the clocks"),
        ("ecpix5", {"stray_clk": 200}, "wrong clocks"),
        ("versa", {"engine_clk": 134}, "engine_clk may run"),
        ("versa", {"core_clk": 64}, "core_clk may run"),
        ("versa", {"layout": {"rx_clk": 128}}, "rx_clk may run"),
        ("versa", {"tx_clk": 128}, "tx_clk may run"),
        ("versa", {"crossing_ns": 7.8}, "between the clocks"),
    ],
)
def test_a_failed_constraint_fails_the_build(board, fault, cause):
    with pytest.raises(sign_off.TimingError, match=cause):
        close(board, **fault)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[binary]", "but not 'dual'"),
        ("[dual", "Expected"),
        ("[dual]\nengine = 2", "unknown key 'engine'"),
        ("[dual]\nengines = 0", "needs 'engines'"),
        ("[dual]\nengines = 2\nseed = 1", "needs 'lowest_mhz'"),
    ],
)
def test_bad_settings_stop_a_build_at_its_start(tmp_path, text, cause):
    shutil.copy(BOARDS / "ecpix5/board.toml", tmp_path)
    (tmp_path / "builds.toml").write_text(text)
    with pytest.raises(click.ClickException, match=cause):
        steps.prepare.callback(tmp_path, "own", "", (), "dual", tmp_path, ())


def test_nextpnr_alone_takes_only_the_seed_from_the_boards_builds(tmp_path):
    shutil.copy(BOARDS / "ecpix5/board.toml", tmp_path)
    (tmp_path / "builds.toml").write_text("[dual]\nengines = 2\nlowest_mhz = 120\nseed = 7\n")
    assert steps._load(tmp_path, "dual", "nextpnr")[1] == Build(engines=1, mhz=50, seed=7)


def test_a_bypassed_pll_is_refused():
    design = (
        "\nenum: FEEDBK_PATH INT_OP\nenum: OUTDIVIDER_MUXA DIVA\nenum: OUTDIVIDER_MUXB REFCLK\n"
    )
    with pytest.raises(ValueError, match="OUTDIVIDER_MUXB"):
        pll.retuned(design, pll.fastest(100, 100))


def test_a_digest_follows_the_logic_and_not_the_comments():
    digest = bitstreams.digest("assign a = b & c;")
    assert bitstreams.digest("// why\nassign a =\n  b /* how */ & c;\n") == digest
    assert bitstreams.digest("assign a = b | c;") != digest


def write_manifest(folder, sources):
    numbers = dict.fromkeys(("engines", "mhz", "routed_mhz", "seed"), 1)
    manifest = numbers | {"part": "", "tools": {}, "resources": {}, "sources": sources}
    (folder / "ecpix5-dual.json").write_text(json.dumps(manifest))


def test_changed_sources_are_found_in_a_checkout_and_in_a_package(tmp_path, monkeypatch):
    same = bitstreams.source_digests([SOURCE])
    write_manifest(tmp_path, same | {"hw/rtl.mk": "older", "hw/gone.sv": "any"})
    assert bitstreams.read_bitstream("dual", tmp_path).changed_sources == [
        "hw/rtl.mk",
        "hw/gone.sv",
    ]
    assert bitstreams.read_bitstream("binary", tmp_path) is None

    monkeypatch.setattr(steps, "BITSTREAMS", tmp_path)
    monkeypatch.chdir(paths.ROOT)
    steps.install.callback(tmp_path / "package")
    monkeypatch.setattr(paths, "INSTALLED", True)
    monkeypatch.setattr(paths, "ROOT", tmp_path / "absent")
    found = bitstreams.read_bitstream("dual", tmp_path / "package")
    assert found.changed_sources == ["hw/rtl.mk", "hw/gone.sv"]


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"sources": 3}'])
def test_a_damaged_manifest_is_named(tmp_path, text):
    (tmp_path / "ecpix5-dual.json").write_text(text)
    with pytest.raises(CurvecardError, match=r"ecpix5-dual\.json"):
        bitstreams.read_bitstream("dual", tmp_path)


def assert_is_whole(manifest_path):
    manifest = json.loads(manifest_path.read_text())
    board = load_board(BOARDS / manifest_path.name.partition("-")[0])
    packed = [manifest, *manifest.get("variants", [])]
    assert [each["part"] for each in packed] == [board.part, *board.variants.values()]
    for each in packed:
        image = manifest_path.with_name(each["image"]).read_bytes()
        assert hashlib.sha256(image).hexdigest() == each["image_sha256"]
        assert Part.parse(each["part"]).device.encode() in gzip.decompress(image)[:100]
    made = pll.Dividers(**manifest["pll"]).mhz(board.oscillator_mhz)
    assert manifest["mhz"] == pytest.approx(float(made), abs=0.001)
    assert manifest["mhz"] == pytest.approx(manifest.get("reported_mhz", made), abs=0.001)
    assert manifest["mhz"] <= 0.97 * min(manifest["routed_mhz"], manifest["layout_mhz"] or 1000)
    assert all(clock["mhz"] <= 0.97 * clock["routed_mhz"] for clock in manifest["clocks"].values())
    assert 440 <= pll.Dividers(**manifest["pll"]).vco_mhz(board.oscillator_mhz) <= 720
    return manifest


@pytest.mark.parametrize("path", find_manifests(bitstreams.FOLDER).values(), ids=lambda p: p.stem)
def test_each_kept_image_is_that_of_its_manifest(path):
    assert_is_whole(path)


def test_the_engines_clock_may_have_the_name_of_any_port_on_its_way():
    board = load_board(BOARDS / "ecpix5")
    clocks = {"oscillator_i": 200.0, "card.clk_i": 150.0}
    assert sign_off.engine_clock(Report({}, clocks, clocks, 0), board) == "card.clk_i"


def test_nextpnr_alone_gets_a_wider_margin():
    board = load_board(BOARDS / "ecpix5")
    report = Report({}, {"oscillator_i": 200.0, "engine_clk": 55.0}, {}, 0)
    with pytest.raises(sign_off.TimingError, match=r"may run at 49\.5"):
        sign_off.close(report, board, Build(1, 50, 1))


def build_with_stand_in(board, layout):
    folder = paths.BUILD / board / f"stand-in-{layout}"
    settings = f"IMAGE_FOLDER={folder.relative_to(paths.ROOT)}", "IMAGE_CLUSTER=$(SERIAL_STAND_IN)"
    command = [
        "make",
        "bitstream",
        f"BOARD={board}",
        "CONFIG=binary",
        f"LAYOUT={layout}",
        *settings,
    ]
    subprocess.run(command, cwd=paths.ROOT, check=True)
    return folder


@pytest.mark.long
@pytest.mark.parametrize("layout", ["own", "nextpnr"])
def test_the_flow_builds_an_image_whose_pll_has_the_chosen_dividers(layout):
    folder = build_with_stand_in("ecpix5", layout)
    manifest = assert_is_whole(folder / "ecpix5-binary.json")
    assert bitstreams.read_bitstream("binary", folder).changed_sources == []
    assert (manifest["layout_hash"] is None) == (layout == "nextpnr")

    # Read back from the image itself.
    (folder / "unpacked.bit").write_bytes(
        gzip.decompress((folder / manifest["image"]).read_bytes())
    )
    unpack = [paths.ROOT / ".venv/bin/yowasp-ecpunpack", "unpacked.bit", "unpacked.config"]
    subprocess.run(unpack, cwd=folder, check=True)
    words = re.findall(r"word: (CLK\w+)_DIV ([01]+)", (folder / "unpacked.config").read_text())
    found = {port.lower(): int(bits, 2) + 1 for port, bits in words}
    assert {port: found.get(port, 1) for port in manifest["pll"]} == manifest["pll"]
