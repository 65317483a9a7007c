"""`make figures`, on the saved measurements, with the kept manifests and with a made-up one."""

import json
import subprocess

import pytest

from curvecard import bitstreams, paths
from curvecard.commands.bench import builds
from tools.figures import headline, page, saved, speed
from tools.figures.markdown import fill_blocks


@pytest.fixture
def filled(monkeypatch, tmp_path):
    """The performance page, if `prime` had 2 engines at 1 MHz and nothing else had been routed."""
    used = {name: {"used": 1} for name in ("lut4", "flip_flop", "dsp", "ram")}
    manifest = {"part": "PART", "engines": 2, "mhz": 1, "routed_mhz": 1, "seed": 1, "tools": {}}
    manifest |= {"resources": used, "sources": {"gone.sv": ""}}
    (tmp_path / "ecpix5-prime.json").write_text(json.dumps(manifest))
    monkeypatch.setattr(bitstreams, "FOLDER", tmp_path)
    monkeypatch.setattr(builds, "LONE_ENGINES", tmp_path)
    return fill_blocks(page.PAGES[0].read_text(), page.BLOCKS)


def test_the_page_follows_the_manifests(filled):
    x25519 = saved.load("prime")["measurements"][0]
    rate = f"{2e6 / x25519['cycles_per_op']:.0f}"
    busy = f"{x25519['multiplier_busy']:.0%}"
    assert f"| prime | X25519 | ECDH | named_prime | {rate} | {busy} | {rate} |" in filled
    prose = " ".join(filled.split())
    assert "| What a host could get | none |" in prose
    assert "from earlier sources" in prose and "No projection for binary" in prose
    assert b"2 engines routed at 1.0 MHz" in speed.chart()


def test_the_headline_gives_the_links_rate_where_that_is_the_lower(filled, tmp_path):
    path = tmp_path / "ecpix5-prime.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"mhz": 1000}))
    assert "| Handshake, P-256 certificate |  |  | 1,130 |" in headline.headline()


def test_the_pages_and_the_chart_hold_the_saved_figures():
    for path in page.PAGES:
        assert fill_blocks(path.read_text(), page.BLOCKS) == path.read_text(), "run `make figures`"
    for path, draw in page.CHARTS.items():
        assert path.read_bytes() == draw(), "run `make figures`"


@pytest.mark.parametrize(
    ("target", "folders"),
    [
        ("all", [bitstreams.FOLDER, builds.LONE_ENGINES]),
        ("figures", [bitstreams.FOLDER, builds.LONE_ENGINES]),
        ("wheel-bitstreams", [bitstreams.FOLDER]),
    ],
)
def test_a_target_generates_the_sources_that_it_compares_with_a_manifest(target, folders):
    """One that is not there yet would count as changed."""
    manifests = [json.loads(path.read_text()) for each in folders for path in each.glob("*.json")]
    sources = {name for manifest in manifests for name in manifest["sources"]}
    generated = {name for name in sources if name.startswith("build/")}
    command = ["make", "--dry-run", "--always-make", target, "CYCLES_CONFIGS=dual"]
    steps = subprocess.run(command, cwd=paths.ROOT, capture_output=True, text=True, check=True)
    assert generated and generated <= set(steps.stdout.split())


def test_only_a_marked_block_is_replaced():
    text = "before\n<!-- make figures: a -->\n{}<!-- end -->\nafter\n"
    assert fill_blocks(text.format("old\n"), {"a": lambda: "\\1 new\n"}) == text.format("\\1 new\n")
