"""Yosys's netlists, as they stand before the first vendor cell, against the reference and the RTL.

Each run starts with noise from its seed in every register and memory.
"""

import random
import re
from functools import cache

import pytest

from curvecard import paths
from microcode.cases import BinaryJobs, MontgomeryJobs, prime_jobs, table_jobs
from reference import ecdsa
from reference.montgomery import X25519
from reference.named_curves import named_curve
from support import records
from support.configs import CONFIGS
from support.operands import record_of
from support.replay import replay

pytestmark = pytest.mark.long

NARROW_CONFIGS = [name for name in paths.config_names() if CONFIGS[name].width == 256]


def binary_cases(rng):
    """Each named field, each generic path, and a refusal."""
    paths_taken = [
        ("sect163r2", "named"),
        ("sect193r1", "named"),
        ("sect233r1", "named"),
        ("sect113r1", "sparse"),
        ("sect113r1", "dense"),
    ]
    for name, path in paths_taken:
        curve = named_curve(name)
        jobs, (x, y), k = BinaryJobs(curve, path), curve.generator, rng.randrange(curve.order)
        yield jobs.case("binary_mul", curve.multiply(k, (x, y)), k=k, x=x, y=y)
    yield jobs.case("binary_mul", "not_on_curve", k=k, x=x, y=y ^ 1)


def signature(jobs, rng):
    return jobs.sign(*(rng.randrange(1, jobs.curve.order) for _ in range(3)))


def prime_cases(rng):
    """Each named prime, the generic path, and both tables."""
    x25519, p256 = MontgomeryJobs(X25519, "named_prime"), table_jobs()
    yield x25519.mul(X25519.clamp(rng.getrandbits(256)), rng.getrandbits(255))
    yield x25519.mul_base(X25519.clamp(rng.getrandbits(256)))
    yield signature(p256, rng)
    d, k, z = (rng.randrange(1, p256.curve.order) for _ in range(3))
    key = p256.curve.multiply(d, p256.curve.generator)
    yield p256.verify(key, z, *ecdsa.sign(p256.curve, d, k, z))
    generic = prime_jobs("secp112r1")
    yield generic.mul(rng.randrange(generic.curve.order), generic.curve.generator)


@cache
def cases_of(config):
    rng, units = random.Random(1), CONFIGS[config].units
    cases = [*binary_cases(rng)] if "binary" in units else []
    cases += prime_cases(rng) if "prime" in units else []
    if len(units) == 2:  # A change of field within a job.
        cases.append(signature(BinaryJobs(named_curve("sect163r2"), "named"), rng))
    return cases


@pytest.mark.parametrize("seed", [None, 1, 2])
@pytest.mark.parametrize("config", NARROW_CONFIGS)
def test_known_answers_come_in_the_cycles_of_the_rtl(config, seed):
    cases = cases_of(config)
    events = [record_of(case.job, tag) for tag, case in enumerate(cases)]
    events.append(records.identify(tag=len(cases)))
    trace = replay(events, f"{config}-netlist", paths.image(config), seed)

    answers = {r.tag: tuple(r.outputs) if r.status == "ok" else r.status for r in trace.results}
    assert [answers[tag] for tag in range(len(cases))] == [case.expected for case in cases]
    assert trace == replay(events, config, seed=seed)


@pytest.mark.parametrize("config", NARROW_CONFIGS)
def test_only_roms_have_initial_values_to_keep_the_noise_out(config):
    netlist = (paths.CARDS / f"{config}-netlist/netlist.v").read_text()
    filled = set(re.findall(r"(?m)^ +(\S+) ?\[\d+\] = ", netlist))
    written = set(re.findall(r"(?m)^ +(\S+) ?\[.*\] <= ", netlist))
    assert written and not written & filled
    assert not re.search(r"(?m)^ *reg [^;]*=", netlist)
