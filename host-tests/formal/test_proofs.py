"""The proofs of hw/formal/proofs.toml, and faults that they must find."""

import graphlib
import re
from dataclasses import replace
from itertools import chain

import pytest

from curvecard import paths
from hw.formal import proofs
from hw.formal.witness import write_witness

PROOFS = {proof.name: proof for proof in proofs.load_proofs()}
FOLDER = paths.BUILD / "formal"


def marks(name):
    return pytest.mark.slow if PROOFS[name].quick else pytest.mark.proof


each_proof = pytest.mark.parametrize("name", [pytest.param(n, marks=marks(n)) for n in PROOFS])


def labels(kind):
    sources = (path.read_text() for path in proofs.HERE.rglob("*.sv"))
    return {name for text in sources for name in re.findall(rf"(\w+) :\s+{kind}\b", text)}


def label(name):
    return name.rpartition(".")[2]


def named(member):
    return {label(name) for p in PROOFS.values() for name in getattr(p, member)}


@each_proof
def test_the_assertions_hold(name):
    outcome = proofs.prove(PROOFS[name], FOLDER / name)
    assert not outcome.refuted, f"the counterexample is {write_witness(FOLDER / name)}"
    assert outcome.status == "PASS", f"see {outcome.log}"


@each_proof
def test_the_covers_are_reached(name):
    outcome = proofs.cover(PROOFS[name], FOLDER / f"{name}-covers")
    assert outcome.refuted and not outcome.unrefuted, f"see {outcome.log}"


def test_every_assertion_is_proved_or_listed_and_every_cover_is_tried():
    assert labels("assert") - named("asserts") == {*proofs.load_table()["unproved"]}
    assert labels("cover") == named("covers")


def test_no_proofs_rest_on_each_other_within_one_cycle():
    def provers(name):
        return {p.name for p in PROOFS.values() if name in p.asserts or label(name) in p.asserts}

    unproved = proofs.load_table()["unproved"]
    for proof in PROOFS.values():
        for name in *proof.assumes, *proof.assumes_earlier:
            assert provers(name) or name in unproved, f"nothing proves {name}"
    rests_on = {p.name: {*chain(*map(provers, p.assumes))} for p in PROOFS.values()}
    graphlib.TopologicalSorter(rests_on).prepare()


FAULTS = {
    "arbiter": ("cc_arbiter.sv", " && !served_i[j])", ")", "nobody_overtakes_twice"),
    "units": ("cc_datapath.sv", " && !lane_claims;", ";", "one_result_takes_the_bus"),
    "starvation": (
        "cc_issue.sv",
        "alu_starved || lane_starved;",
        "alu_starved;",
        "no_context_starves_of_slots",
    ),
    "engine": (
        "cc_context.sv",
        "(head.decoded.needs & busy) == '0",
        "(head.decoded.needs.registers & busy.registers & 1) == '0",
        "operands_are_fresh|destination_is_free",
    ),
    "two-copy": (
        "cc_intake.sv",
        "if (valid_i) header_o <=",
        "header_o <=",
        "headers_hold_no_operand",
    ),
    "isolation": (
        "cc_output.sv",
        "operation.owner = owner_q;",
        "operation.owner = '0;",
        "output_touches_only_an_ended_job",
    ),
    "link": (
        "cc_pcie_acknowledger.sv",
        "age == '1 &&",
        "age[11] &&",
        "tlps_arrive_whole_once_and_in_order",
    ),
}


@pytest.mark.parametrize("name", [pytest.param(name, marks=marks(name)) for name in FAULTS])
def test_a_planted_fault_is_refuted(name):
    file, right, wrong, assertion = FAULTS[name]
    (source,) = (path.read_text() for path in paths.HARDWARE.rglob(file))
    assert source.count(right) == 1
    folder = FOLDER / f"{name}-faulty"
    proof = PROOFS[name]
    # An induction step that fails has no counterexample, and PDR is slow to find a long one.
    bounded = {"induction": None, "depth": proof.depth or 64, "asserts": assertion.split("|")}
    proof = replace(proof, **bounded, cuts=[*proof.cuts, *proof.cover_cuts])
    outcome = proofs.prove(proof, folder, {file: source.replace(right, wrong)})
    assert outcome.status == "FAIL" and re.search(assertion, " ".join(outcome.refuted))
    assert write_witness(folder).stat().st_size
