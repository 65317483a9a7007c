"""The committed images run jobs as their bits configure the chip, and damaged ones do not."""

import gzip
import hashlib
import json
import re
import shutil
import subprocess

import pytest

from curvecard import bitstreams, paths
from curvecard.errors import CurvecardError
from curvecard_abi.manifest import find_manifests
from hw.flow.decode.configuration import unpack
from tools.check_image.check import check_image

MANIFESTS = find_manifests(bitstreams.FOLDER)
SMALLEST = MANIFESTS["versa", "binary"]
# A LUT that gives ab + cd, in any order of its inputs. The binary multiplier is made of them.
SUMS = "|".join(f"{table:016b}" for table in (0x7888, 0x6CA0, 0x6AC0))
SUM_OF_PRODUCTS = rf"(?m)^word: SLICE[A-D]\.K[01]\.INIT ({SUMS})$"


@pytest.mark.long
@pytest.mark.parametrize("path", MANIFESTS.values(), ids=lambda path: path.stem)
def test_each_committed_image_gives_right_results(path):
    lines = []
    check_image(path, lines.append)
    assert "right results" in lines[-1]


def repacked(folder, settings):
    """The manifest of an image with these settings."""
    (folder / "image.config").write_text(settings)
    pack = [paths.ROOT / ".venv/bin/yowasp-ecppack", "--compress", "image.config", "image.bit"]
    subprocess.run(pack, cwd=folder, check=True)
    image = gzip.compress((folder / "image.bit").read_bytes())
    manifest = json.loads(SMALLEST.read_bytes())
    (folder / manifest["image"]).write_bytes(image)
    manifest |= {"image_sha256": hashlib.sha256(image).hexdigest(), "variants": []}
    (folder / SMALLEST.name).write_text(json.dumps(manifest))
    return folder / SMALLEST.name


@pytest.mark.long
def test_an_image_with_one_flipped_bit_in_a_lut_is_not_kept(tmp_path):
    settings = unpack(SMALLEST.with_suffix(".bit.gz"))
    # The last bit is the output for inputs of all zeros.
    luts = list(re.finditer(SUM_OF_PRODUCTS, settings))
    end = luts[len(luts) // 2].end()
    manifest = repacked(tmp_path, settings[: end - 1] + "1" + settings[end:])

    kept = tmp_path / "kept"
    settings = f"BUILT={manifest.with_suffix('')}", f"KEPT_IMAGES={kept}"
    command = ["make", "keep-bitstream", "BOARD=versa", "CONFIG=binary", *settings]
    run = subprocess.run(command, cwd=paths.ROOT, capture_output=True, text=True)
    assert run.returncode and "the result is wrong" in run.stderr, run.stderr
    assert not kept.exists()


def test_an_image_that_is_not_its_manifests_is_refused(tmp_path):
    shutil.copy(SMALLEST, tmp_path)
    (tmp_path / "versa-binary.bit.gz").write_bytes(gzip.compress(b"another"))
    with pytest.raises(CurvecardError, match="not the file that its manifest describes"):
        check_image(tmp_path / SMALLEST.name, print)
