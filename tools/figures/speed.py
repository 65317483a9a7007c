"""The blocks on speed: the saved measurements, beside the images' clocks and links."""

from collections.abc import Iterable

from curvecard.benchmark import HANDSHAKE, Measurement
from curvecard.commands.bench import columns
from curvecard.commands.bench.builds import builds_of
from curvecard.commands.bench.chart import BARS, draw_chart
from curvecard.commands.bench.columns import CYCLES, RATES, SUBJECT, Columns, number, rate
from curvecard.commands.bench.paper import DESCRIPTION, MHZ
from curvecard.commands.bench.rows import Row, best_row, sources
from tools.figures import aws_lc, saved
from tools.figures.cycles import SUBJECTS
from tools.figures.markdown import paragraph, table

# The rows of the chart: a config, a curve and any certificate, and an operation.
CHARTED = [
    ("prime", "X25519 + P-256", HANDSHAKE),
    ("prime", "X25519", "ecdh"),
    ("prime", "P-256", "sign"),
    ("prime", "Ed25519", "sign"),
    ("prime", "RSA-2048", "sign"),
    ("prime", "brainpoolP256r1", "ecdh"),
    ("binary", "sect233r1", "ecdh"),
    ("wide", "P-384", "ecdh"),
]


def all_rows() -> list[Row]:
    builds = {config: list(builds_of(config)) for config in SUBJECTS}
    return [
        best_row(Measurement(**measured), builds[config])
        for config in SUBJECTS
        for measured in saved.load(config)["measurements"]
    ]


def _select(*subjects: tuple[str, str, str]) -> list[Row]:
    """Of two paths, the one that was measured first."""
    by_subject = {
        (row.measured.config, row.curve, row.measured.op): row for row in all_rows()[::-1]
    }
    return [by_subject[subject] for subject in subjects]


def _notes(rows: list[Row]) -> list[str]:
    hosts = {saved.load(row.measured.config)["host"] for row in rows}
    return sources(rows, "; ".join([*sorted(hosts), saved.load("aws-lc")["host"]]))


def _aws_lc(row: Row) -> float | None:
    return aws_lc.ops_per_second(row.measured)


def best_core(row: Row) -> tuple[float, str]:
    """The faster library's rate, and its name."""
    return max((row.measured.openssl_ops_s or 0, "OpenSSL"), (_aws_lc(row) or 0, "AWS-LC"))


def _table(rows: list[Row], chosen: Columns) -> str:
    return table(columns.cells(rows, chosen))


def _only(group: Columns, *names: str) -> Columns:
    return {name: group[name] for name in names}


def chart() -> bytes:
    rows, (*others, papers) = _select(*CHARTED), BARS
    bars = [*others, ("AWS-LC, one core", "#d55e00", _aws_lc), papers]
    return draw_chart(rows, _notes(rows), bars)


def projected() -> str:
    rows = all_rows()
    rates = _only(RATES, "Host/s", "Of limit", "Projected/s", "OpenSSL/s")
    cycles = _only(CYCLES, "Cycles", "Alone")
    chosen = {**SUBJECT, **rates, "AWS-LC/s": lambda row: rate(_aws_lc(row)), **cycles}
    notes = [note for note in _notes(rows) if note != DESCRIPTION]
    return _table(rows, chosen) + "\n" + paragraph(*notes)


def paper() -> str:
    rows = [row for row in all_rows() if row.paper_ops_s and row.measured.config == "binary"]
    fields = {(row.measured.field_bits, row.measured.path): row.paper_ops_s or 1 for row in rows}
    lines = [
        ["Degree and path", *(f"{bits}, {path}" for bits, path in fields)],
        ["Multiplications a second", *map(number, fields.values())],
        ["Cycles", *(number(MHZ * 1e6 / ops) for ops in fields.values())],
    ]
    return paragraph(DESCRIPTION) + "\n" + table(lines)


def against_a_core() -> str:
    def names(rows: Iterable[Row]) -> str:
        return "; ".join(dict.fromkeys(f"{row.curve} {row.operation}" for row in rows)) or "none"

    rows = [row for row in all_rows() if row.build and best_core(row)[0]]
    hosts = names(row for row in rows if (row.host_ops_s or 0) > best_core(row)[0])
    engines = names(row for row in rows if (row.projected_ops_s or 0) > best_core(row)[0])
    latency = names(
        row
        for row in rows
        if row.build
        and row.measured.latency_cycles / row.build.manifest.mhz < 1e6 / best_core(row)[0]
    )
    return table(
        [
            ["Measure", "The card beats the faster library on"],
            ["What a host could get", hosts],
            ["The engines' throughput", engines],
            ["A lone job's latency, without link or driver", latency],
        ]
    )


def scaling() -> str:
    figures = saved.load("scaling")
    by_engines = figures["cycles_per_op"]
    alone, stream = by_engines["1"], figures["stream_cycles"]
    lines = [
        ["Engines", *by_engines],
        [
            "Cycles of the cluster for each job",
            *(number(c / int(n)) for n, c in by_engines.items()),
        ],
        ["Share of that many times one engine", *(f"{alone / c:.1%}" for c in by_engines.values())],
    ]
    limit = (
        f"A {figures['curve']} job takes at least {number(stream)} cycles to enter the cluster, "
        f"so the one stream of jobs can keep no more than {int(alone / stream)} engines full on "
        "that curve. Longer jobs raise the limit."
    )
    return table(lines) + "\n" + paragraph(limit)
