"""The manifests of the routed images in bitstreams/."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

import click

from curvecard import paths

BOARD = "ecpix5"
FOLDER = (paths.BUILD if paths.INSTALLED else paths.ROOT) / "bitstreams"
# An installed package has no RTL, so it carries the digests of the sources that it was built from.
PACKAGED_DIGESTS = "sources.json"

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


@dataclass(frozen=True)
class Bitstream:
    part: str
    engines: int
    mhz: float  # what the PLL makes
    routed_mhz: float
    seed: int
    tools: dict[str, str]
    resources: dict[str, dict[str, int]]  # by cell: "used" and "available"
    changed_sources: list[str]  # empty if the image is of this source


def read_bitstream(config: str, folder: Path = FOLDER) -> Bitstream | None:
    """None if the config has no image."""
    return read_manifest(folder / f"{BOARD}-{config}.json")


def read_manifest(path: Path) -> Bitstream | None:
    if not path.exists():
        return None
    try:
        manifest = json.loads(path.read_bytes())
        then = manifest["sources"]
        now = _packaged_digests(path.parent) if paths.INSTALLED else source_digests(list(then))
        return Bitstream(
            part=manifest["part"],
            engines=int(manifest["engines"]),
            mhz=float(manifest["mhz"]),
            routed_mhz=float(manifest["routed_mhz"]),
            seed=manifest["seed"],
            tools=manifest["tools"],
            resources=manifest["resources"],
            changed_sources=[name for name in then if now.get(name) != then[name]],
        )
    except KeyError as error:
        raise click.ClickException(f"{path}: the manifest lacks {error}") from None
    except (OSError, TypeError, ValueError) as error:
        raise click.ClickException(f"{path}: the manifest cannot be read: {error}") from None


def _packaged_digests(folder: Path) -> dict[str, str]:
    return dict(json.loads((folder / PACKAGED_DIGESTS).read_bytes()))


def source_digests(names: list[str]) -> dict[str, str]:
    """Of those files of the checkout that exist."""
    files = {name: paths.ROOT / name for name in names}
    return {name: digest(file.read_text("utf-8")) for name, file in files.items() if file.is_file()}


def digest(source: str) -> str:
    """Comments and layout do not count, as they do not reach the netlist."""
    words = re.findall(r"\w+|[^\w\s]+", _COMMENT.sub(" ", source))
    return hashlib.sha256(" ".join(words).encode()).hexdigest()
