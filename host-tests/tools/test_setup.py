"""What the set-up leaves for the jobs that follow it."""

import subprocess
import sysconfig
from pathlib import Path

import pytest

from curvecard import paths

pytestmark = pytest.mark.long


def test_no_yowasp_tool_is_left_for_parallel_jobs_to_compile(tmp_path, monkeypatch):
    cache, stamp = tmp_path / "cache", tmp_path / "stamp"
    monkeypatch.setenv("YOWASP_CACHE_DIR", str(cache))
    subprocess.run(["make", f"TIMING_TOOLS={stamp}", stamp], cwd=paths.ROOT, check=True)

    search = ["git", "grep", "--only-matching", "-h", "-E", "yowasp-[a-z0-9-]+"]
    named = subprocess.check_output(search, cwd=paths.ROOT, text=True).split()
    modules = Path(sysconfig.get_path("purelib")).glob("yowasp_*/*.wasm")
    used = {module.name for module in modules if f"yowasp-{module.stem}" in named}
    assert "yosys.wasm" in used
    assert {path.parent.name for path in cache.glob("*/*.wasm/*")} == used
