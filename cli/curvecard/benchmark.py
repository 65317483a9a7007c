"""Measures a card on one curve. docs/command-line.md states the method."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from curvecard.libcrypto import Group, OpenSslError
from curvecard.library import Card, Curve, CurvecardError, Mul, Point, Result, config_name

# Filling and draining the engines takes a fraction of one job for each context.
VIRTUAL_JOBS_PER_CONTEXT = 32
REAL_JOBS_PER_CONTEXT = 256
OPENSSL_SECONDS = 0.3


@dataclass(frozen=True)
class Measurement:
    config: str
    curve: str
    op: str
    path: str
    jobs: int
    cycles_per_op: float
    latency_cycles: int
    multiplier_busy: float
    engines: int | None
    mhz: float | None
    projected_ops_s: float | None
    measured_ops_s: float | None
    openssl_ops_s: float | None


@dataclass(frozen=True)
class _Case:
    curve: Curve
    k: int
    point: Point
    expected: Point | None

    @property
    def job(self) -> Mul:
        return Mul(self.curve, self.k, self.point)

    def check(self, result: Result, label: str) -> None:
        if _point_of(result) != self.expected:
            x, y = self.point
            raise CurvecardError(f"{label}: wrong result for k x y = {self.k:x} {x:x} {y:x}")


def measure(card: Card, label: str, curve: Curve, generic: bool) -> Measurement:
    info = card.identify()
    path = curve.path(info, generic)
    is_real = info["clock_khz"] != 0
    per_context = REAL_JOBS_PER_CONTEXT if is_real else VIRTUAL_JOBS_PER_CONTEXT
    group = _openssl_group(curve)
    alone, *batch = _cases(curve, group, 1 + per_context * info["engines"] * info["contexts"])

    first = card.run(alone.job)
    before = card.identify()
    results, seconds = card.run_timed(case.job for case in batch)
    after = card.identify()

    for case, result in zip([alone, *batch], [first, *results], strict=True):
        case.check(result, label)
    if after["jobs"] - before["jobs"] != len(batch):
        raise CurvecardError(f"{card.path}: the card has other work, which would spoil the figures")
    engine_cycles = (after["busy_cycles"] - before["busy_cycles"]) * info["engines"]
    multiplier_cycles = after["multiplier_cycles"] - before["multiplier_cycles"]
    return Measurement(
        config=config_name(info),
        curve=label,
        op="ecdh",
        path=path,
        jobs=len(batch),
        cycles_per_op=round(engine_cycles / len(batch), 1),
        latency_cycles=first.cycles,
        multiplier_busy=round(multiplier_cycles / engine_cycles, 4),
        # These three need a routed build of the whole card.
        engines=None,
        mhz=None,
        projected_ops_s=None,
        measured_ops_s=round(len(batch) / seconds, 1) if is_real else None,
        openssl_ops_s=_openssl_rate(group, batch) if group else None,
    )


def _openssl_group(curve: Curve) -> Group | None:
    if isinstance(curve.source, str):
        return Group.from_name(curve.source)
    try:
        return Group.from_parameters(curve.source, curve.sample_point())
    except OpenSslError:
        return None


def _cases(curve: Curve, group: Group | None, count: int) -> list[_Case]:
    """Random scalars; each point is the result before it, as the host computes that."""
    cases = []
    point = curve.sample_point()
    for _ in range(count):
        k = random.getrandbits(curve.scalar_bits)
        expected = group.multiply(k, point) if group else _point_of(curve.software_mul(k, point))
        cases.append(_Case(curve, k, point, expected))
        if expected and expected[0] != 0:  # There is no way on from the point of order two.
            point = expected
    return cases


def _point_of(result: Result) -> Point | None:
    if result.status.name == "infinity":
        return None
    if result.status:
        raise CurvecardError(f"a job failed: {result.status.text}")
    return result.outputs[0], result.outputs[1]


def _openssl_rate(group: Group, cases: Sequence[_Case]) -> float:
    inputs = [(case.k, case.point) for case in cases]
    return round(group.multiplications_per_second(inputs, OPENSSL_SECONDS), 1)
