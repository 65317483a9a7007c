"""A measurement, with what a routed build projects from it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from curvecard.benchmark import HANDSHAKE, Measurement
from curvecard.commands.bench import paper
from curvecard.commands.bench.builds import Build
from curvecard.commands.bench.link import LINKS, Link

_OPERATION_NAMES = {"ecdh": "ECDH", "keygen": "key generation", HANDSHAKE: "TLS handshake"}
_REAL_CARD = (
    "Nothing is projected from a real card, whose link may leave its engines idle and so raise the"
    " cycles. --config measures a virtual one."
)


def printable(name: str) -> str:
    """A curve file's name may hold what neither a terminal nor XML can."""
    return "".join(c if c.isprintable() else "\ufffd" for c in name)


@dataclass(frozen=True)
class Row:
    measured: Measurement
    build: Build | None

    @property
    def curve(self) -> str:
        own, certificate = self.measured.curve, self.measured.certificate
        return printable(own if certificate in (None, own) else f"{own} + {certificate}")

    @property
    def operation(self) -> str:
        return _OPERATION_NAMES.get(self.measured.op, self.measured.op)

    @property
    def link(self) -> Link | None:
        build = self.build
        return LINKS.get(build.manifest.link) if build and build.is_whole_chip else None

    @property
    def projected_ops_s(self) -> float | None:
        if not self.build or self.measured.measured_ops_s:
            return None
        routed = self.build.manifest
        return round(routed.engines * routed.mhz * 1e6 / self.measured.cycles_per_op, 1)

    @property
    def link_ops_s(self) -> float | None:
        return round(self.link.ops_per_second(self.measured), 1) if self.link else None

    @property
    def host_ops_s(self) -> float | None:
        """What a host could get: the lower of the engines' rate and the link's."""
        engines, link = self.projected_ops_s, self.link_ops_s
        return min(engines, link) if engines and link else None

    @property
    def share_of_limit(self) -> float | None:
        """The host's rate, or without a link the engines', over that of multipliers that never
        wait."""
        if not (engines := self.projected_ops_s):
            return None
        return round(self.measured.multiplier_busy * (self.host_ops_s or engines) / engines, 4)

    @property
    def paper_ops_s(self) -> int | None:
        return paper.ops_per_second(self.measured)

    def as_json(self) -> dict[str, object]:
        return asdict(self.measured) | {
            "board": self.build and self.build.board,
            "engines": self.build and self.build.manifest.engines,
            "mhz": self.build and self.build.manifest.mhz,
            "projected_ops_s": self.projected_ops_s,
            "link_ops_s": self.link_ops_s,
            "host_ops_s": self.host_ops_s,
            "share_of_limit": self.share_of_limit,
            "paper_ops_s": self.paper_ops_s,
        }


def best_row(measured: Measurement, builds: Iterable[Build]) -> Row:
    """With the build that gives a host the most. An engine alone has no link, so it comes last."""
    rows = (Row(measured, build) for build in builds)
    return max(
        rows,
        key=lambda row: (row.host_ops_s or row.link_ops_s or 0, row.projected_ops_s or 0),
        default=Row(measured, None),
    )


def _describe_projection(config: str, build: Build | None) -> str:
    if not build:
        return f"No projection for {config}: it has no routed build of these sources."
    age = ", from earlier sources" if build.manifest.changed_sources else ""
    return f"Projected for {config}: {build}{age}."


def sources(rows: list[Row], host: str) -> list[str]:
    """A sentence on each kind of figure in the rows."""
    notes = [_describe_projection(row.measured.config, row.build) for row in rows]
    if any(row.measured.measured_ops_s for row in rows):
        notes = [_REAL_CARD]
    if any(row.host_ops_s for row in rows):
        notes.append("A host gets the lower of the engines' rate and the link's.")
    notes += [row.link.description for row in rows if row.link]
    if any(row.measured.openssl_ops_s for row in rows):
        notes.append(f"CPU: {host}.")
    if any(row.paper_ops_s for row in rows):
        notes.append(paper.DESCRIPTION)
    return list(dict.fromkeys(notes))
