"""The blocks on switching activity, from what `make activity` has saved."""

from tools.activity.units import UNITS
from tools.figures import saved
from tools.figures.markdown import table

# By bits of security, after NIST's SP 800-57: a prime curve, a binary one, and RSA.
STRENGTHS = {
    80: ("secp160r1", "sect163r2", "RSA-1024"),
    96: ("P-192", "sect193r1", None),
    112: ("P-224", "sect233r1", "RSA-2048"),
    128: ("brainpoolP256r1", None, None),
}
_WITH_TABLES = "P-256", "Ed25519"
_SHOWN = [
    *((name, op) for name in ("X25519", "P-256") for op in ("keygen", "ecdh")),
    *((name, op) for name in (*_WITH_TABLES, "sect233r1") for op in ("sign", "verify")),
    ("sect233r1", "ecdh"),
    ("RSA-2048", "sign"),
]


def _steps(name: str) -> list[tuple[str, str]]:
    """The card does not verify RSA."""
    return [(name, "sign")] if name.startswith("RSA") else [(name, "sign"), (name, "verify")]


_SIGNERS = [name for names in STRENGTHS.values() for name in names if name]
OPERATIONS = list(dict.fromkeys([*_SHOWN, *(step for name in _SIGNERS for step in _steps(name))]))


def _toggles(name: str, op: str) -> dict[str, int]:
    toggles: dict[str, int] = saved.load("activity")["operations"][f"{name} {op}"]
    return toggles


def _millions(*steps: tuple[str, str]) -> str:
    return f"{sum(sum(_toggles(*step).values()) for step in steps) / 1e6:,.0f}"


def toggles_by_unit() -> str:
    lines = [["Operation", "Millions", *(unit[0].upper() + unit[1:] for unit in UNITS)]]
    for step in _SHOWN:
        toggles = _toggles(*step)
        shares = (f"{toggles.get(unit, 0) / sum(toggles.values()):.0%}" for unit in UNITS)
        lines.append([" ".join(step), _millions(step), *shares])
    return table(lines)


def toggles_by_strength() -> str:
    def cell(name: str | None) -> str:
        return f"{name}: {_millions(*_steps(name))}" if name else ""

    lines = [["Bits of security", "Prime curve", "Binary curve", "RSA, signing alone"]]
    lines += ([str(bits), *map(cell, names)] for bits, names in STRENGTHS.items())
    lines += (["128", cell(name), "", ""] for name in _WITH_TABLES)
    return table(lines)


def idle_toggles() -> str:
    shares = saved.load("activity")["idle"].items()
    lines = [["Without work", "Share of its toggles when busy"]]
    return table([*lines, *([name, f"{share:.2%}"] for name, share in shares)])
