"""Where the checkout keeps its configs and what `make` builds."""

from pathlib import Path

import click

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
CONFIGS = ROOT / "hw/configs"
CARDS = BUILD / "card"
TRACERS = BUILD / "trace"
LIBRARY = BUILD / "lib/libcurvecard.so"
PROVIDER = BUILD / "provider/curvecard.so"
MICROCODE = BUILD / "microcode/curvecard.img"

DEFAULT_CONFIG = "binary"


def config_names() -> list[str]:
    return sorted(path.stem for path in CONFIGS.glob("*.toml"))


def built(product: Path) -> Path:
    """Returns `product`, or tells the user how to get it."""
    if not product.exists():
        raise click.ClickException(f"{product} is not built: run 'make' in {ROOT}")
    return product
