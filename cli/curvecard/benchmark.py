"""Measures a card on one curve. docs/command-line.md states the method."""

from dataclasses import dataclass, fields
from itertools import islice

from curvecard.library import Card, Curve, CurvecardError, Result, config_name
from curvecard.workloads import Case, Workload

# The library's name for each.
OPERATIONS = {"ecdh": "mul", "sign": "sign", "verify": "verify"}

# Filling and draining the engines takes a fraction of one job for each context. A virtual card is
# slow, so it gets fewer of long jobs: as many as would take about so many cycles one by one.
REAL_JOBS_PER_CONTEXT = 256
VIRTUAL_JOBS_PER_CONTEXT = range(8, 33)
VIRTUAL_CYCLES_PER_CONTEXT = 400_000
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


def measure(card: Card, label: str, curve: Curve, generic: bool, op: str = "ecdh") -> Measurement:
    info = card.identify()
    path = curve.path(info, generic, OPERATIONS[op])
    is_real = info["clock_khz"] != 0
    workload = Workload(curve)
    cases = workload.cases(op)

    alone = next(cases)
    first = card.run(alone.job)
    _check(label, alone, first)
    per_context = REAL_JOBS_PER_CONTEXT if is_real else _virtual_jobs_per_context(first.cycles)
    batch = list(islice(cases, per_context * info["engines"] * info["contexts"]))
    before = card.identify()
    results, seconds = card.run_timed(case.job for case in batch)
    after = card.identify()

    for case, result in zip(batch, results, strict=True):
        _check(label, case, result)
    if after["jobs"] - before["jobs"] != len(batch):
        raise CurvecardError(f"{card.path}: the card has other work, which would spoil the figures")
    engine_cycles = (after["busy_cycles"] - before["busy_cycles"]) * info["engines"]
    multiplier_cycles = after["multiplier_cycles"] - before["multiplier_cycles"]
    return Measurement(
        config=config_name(info),
        curve=label,
        op=op,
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
        openssl_ops_s=_openssl_rate(workload, batch),
    )


def _virtual_jobs_per_context(latency: int) -> int:
    affordable = VIRTUAL_CYCLES_PER_CONTEXT // latency
    return min(max(affordable, VIRTUAL_JOBS_PER_CONTEXT[0]), VIRTUAL_JOBS_PER_CONTEXT[-1])


def _check(label: str, case: Case, result: Result) -> None:
    if not case.is_met_by(result):
        inputs = {field.name: getattr(case.job, field.name) for field in fields(case.job)[1:]}
        raise CurvecardError(f"{label}: wrong result ({result.status.text}) for {inputs}")


def _openssl_rate(workload: Workload, cases: list[Case]) -> float | None:
    jobs = [case.job for case in cases if case.status != "bad_signature"]
    if not workload.openssl:
        return None
    return round(workload.openssl.per_second(jobs, OPENSSL_SECONDS), 1)
