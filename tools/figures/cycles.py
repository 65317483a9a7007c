"""Runs the benchmark for the page's rows on the configs that are named, and saves the results.

Cycles are the same on any host, so the CPU's saved speeds stay: openssl.py times those.
"""

import sys
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from curvecard.benchmark import HANDSHAKE, USUAL_CERTIFICATE, measure
from curvecard.benchmark_steps import find_algorithm
from curvecard.cards import open_card
from tools.figures import saved


class Subject(NamedTuple):
    curve: str
    op: str = "ecdh"
    generic: bool = False
    certificate: str | None = None


_HANDSHAKES = [
    Subject("X25519", HANDSHAKE, certificate=name) for name in ("P-256", "Ed25519", "RSA-2048")
]
SUBJECTS = {
    "binary": [
        *map(Subject, ("sect163r2", "sect193r1", "sect233r1", "sect233k1")),
        Subject("sect163r2", generic=True),
        Subject("sect233r1", generic=True),
        Subject("examples/curves/dense233.toml"),
    ],
    "prime": [
        *(Subject("X25519", op) for op in ("ecdh", "keygen")),
        *(Subject("P-256", op) for op in ("ecdh", "keygen", "sign", "verify")),
        Subject("brainpoolP256r1"),
        *(Subject("Ed25519", op) for op in ("sign", "verify")),
        *(Subject(f"RSA-{bits}", "sign") for bits in (2048, 3072, 4096)),
        *_HANDSHAKES,
        Subject("P-256", HANDSHAKE),
    ],
    "dual": [*map(Subject, ("X25519", "P-256", "sect233r1")), *_HANDSHAKES],
    "wide": [
        *map(Subject, ("sect283r1", "sect409r1", "sect571r1", "X448", "P-521")),
        *(Subject("P-384", op) for op in ("ecdh", "sign", "verify", HANDSHAKE)),
    ],
}


def subject_of(row: dict[str, Any]) -> tuple[str, str, str | None]:
    """What a CPU's speed depends on."""
    return row["curve"], row["op"], row["certificate"]


def measure_config(config: str) -> None:
    rows = (row for each in SUBJECTS for row in saved.load(each)["measurements"])
    openssl = {subject_of(row): row["openssl_ops_s"] for row in rows}
    measurements = []
    for name, op, generic, certificate in SUBJECTS[config]:
        signer = find_algorithm(certificate)[1] if certificate else None
        with open_card(config, generic) as card:
            measured = measure(card, name, find_algorithm(name)[1], generic, op, certificate=signer)
        print(f"{config} {name} {op} {measured.path}: {measured.cycles_per_op:,.0f}", flush=True)
        if measured.certificate not in (None, name):  # By its usual name, and not OpenSSL's.
            measured = replace(measured, certificate=certificate or USUAL_CERTIFICATE)
        row = asdict(measured)
        measurements.append(row | {"openssl_ops_s": openssl.get(subject_of(row))})
    saved.save(config, saved.load(config) | {"measurements": measurements})


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - SUBJECTS.keys():
        sys.exit(f"the page has rows for {', '.join(SUBJECTS)}, and none for {min(unknown)}")
    for config in sys.argv[1:]:
        measure_config(config)
