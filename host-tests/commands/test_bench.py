import json
import random
from dataclasses import replace

import pytest

from curvecard.benchmark import measure
from curvecard.library import Card, Curve, CurvecardError, Mul
from reference import gf2
from reference.binary_curve import random_curve
from reference.known_order import koblitz_curve
from support.curves import toml_of


def test_the_figures_are_the_cards_counters(curvecard, card):
    with Card(card.path) as handle:
        before = handle.identify()
        done = curvecard("bench", "--curve", "b-163", "--json")
        spent = {key: value - before[key] for key, value in handle.identify().items()}
        alone = handle.run(Mul(Curve("B-163"), 1))
    (row,) = json.loads(done.stdout)
    assert (row["config"], row["curve"], row["op"]) == ("binary", "sect163r2", "ecdh")
    assert row["latency_cycles"] == alone.cycles
    assert spent["jobs"] == row["jobs"] + 1
    batch_cycles = row["jobs"] * row["cycles_per_op"]
    assert batch_cycles + alone.cycles == pytest.approx(spent["busy_cycles"], rel=0.002)
    products_per_job = spent["multiplier_cycles"] / spent["jobs"]
    assert row["multiplier_busy"] == pytest.approx(products_per_job / row["cycles_per_op"], 0.001)
    assert row["openssl_ops_s"] > 0
    assert {row[key] for key in ("engines", "mhz", "projected_ops_s", "measured_ops_s")} == {None}


def test_curve_files_that_openssl_can_and_cannot_hold(curvecard, tmp_path):
    rng = random.Random(1)
    curves = {
        "trinomial": koblitz_curve(rng, gf2.from_terms(23, 5, 0), a=1),
        "no-order": random_curve(rng, gf2.from_terms(7, 1, 0)),
        "dense": random_curve(rng, gf2.random_irreducible(rng, 40)),
    }
    for name, curve in curves.items():
        (tmp_path / name).write_text(toml_of(curve))
    done = curvecard("bench", "--config", "paper", "--json", *(f"--curve={n}" for n in curves))
    rows = [(r["config"], r["curve"], bool(r["openssl_ops_s"])) for r in json.loads(done.stdout)]
    assert rows == [("paper", name, name != "dense") for name in curves]


def test_the_table_and_the_generic_path(curvecard):
    done = curvecard("bench", "--config", "paper", "--curve", "sect163k1", "--generic")
    row = dict(zip(*map(str.split, done.stdout.splitlines()), strict=True))
    assert (row["curve"], row["path"]) == ("sect163k1", "sparse")


@pytest.mark.parametrize(("op", "status"), [("sign", 1), ("verify", 1), ("encrypt", 2)])
def test_other_operations(curvecard, op, status):
    done = curvecard("bench", "--op", op)
    assert (done.returncode, done.stdout) == (status, "")
    assert f"'{op}' is not" in done.stderr


class LyingCard(Card):
    def run_timed(self, jobs):
        results, seconds = super().run_timed(jobs)
        if len(results) > 1:
            x, y = results[-1].outputs
            results[-1] = replace(results[-1], outputs=(x, x ^ y))
        return results, seconds


class SharedCard(Card):
    def run_timed(self, jobs):
        super().run_timed([Mul(Curve("sect163k1"), 1)])
        return super().run_timed(jobs)


@pytest.mark.parametrize(
    ("kind", "cause"), [(LyingCard, "wrong result"), (SharedCard, "other work")]
)
def test_a_spoilt_run_gives_no_figures(start_card, kind, cause):
    with kind(start_card("paper").path) as card, pytest.raises(CurvecardError, match=cause):
        measure(card, "sect163k1", Curve("sect163k1"), generic=False)


@pytest.mark.long
def test_the_default_curves(curvecard):
    rows = json.loads(curvecard("bench", "--json").stdout)
    assert [row["curve"] for row in rows] == ["sect163r2", "sect193r1", "sect233r1"]
