"""Writes the charts, and the marked blocks of the manual's pages."""

import sys

from curvecard import paths
from curvecard.commands.bench.builds import builds_of, describe_changes
from tools.figures import activity, headline, proofs, size, speed
from tools.figures.cycles import SUBJECTS
from tools.figures.markdown import fill_blocks

PAGES = [
    paths.ROOT / name
    for name in (
        "docs/reference/performance.md",
        "docs/reference/activity.md",
        "docs/design/proofs.md",
        "README.md",
    )
]
CHARTS = {
    paths.ROOT / "docs/reference/performance.svg": speed.chart,
    paths.ROOT / "docs/reference/headline.svg": headline.chart,
}

BLOCKS = {
    block.__name__: block
    for block in (
        *(headline.headline, speed.projected, speed.paper),
        *(speed.against_a_core, speed.scaling),
        *(size.engine, size.boards, size.routed),
        *(activity.toggles_by_unit, activity.toggles_by_strength, activity.idle_toggles),
        proofs.proofs,
    )
}


def main() -> None:
    for page in PAGES:
        text = page.read_text("utf-8")
        if (filled := fill_blocks(text, BLOCKS)) != text:
            page.write_text(filled, "utf-8")
    for path, draw in CHARTS.items():
        path.write_bytes(draw())
    for config in SUBJECTS:
        for build in builds_of(config):
            if build.manifest.changed_sources:
                print(describe_changes(config, build), file=sys.stderr)


if __name__ == "__main__":
    main()
