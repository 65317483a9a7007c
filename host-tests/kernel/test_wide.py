"""The largest config behind the shell and the driver: its ROM, its records and its code memory."""

import json
import random

import pytest

from kernel.driver import Driver
from reference.named_curves import named_curve
from support import records
from support.assembling import build, program
from support.configs import CONFIGS
from support.prime_fields import named_primes
from tools.guest.guest import boot

pytestmark = pytest.mark.long

WIDE = CONFIGS["wide"]


@pytest.fixture(scope="module")
def wide_guest():
    with boot(config=WIDE.name) as guest:
        guest.load()
        yield guest
        assert guest.take_complaints() == []


@pytest.mark.parametrize("name", ["prime256v1", "secp521r1", "sect571k1"])
def test_the_rom_multiplies(wide_guest, name):
    curve = named_curve(name)
    k = random.Random(name).randrange(curve.order)
    line = " ".join(f"{number:x}" for number in (k, *curve.generator)) + "\n"
    with Driver(wide_guest).counting() as added:
        done = wide_guest.run(
            [wide_guest.python, "-m", "curvecard", "mul", "--curve", name], input=line
        )
    answer = json.loads(done.stdout)
    assert (int(answer["x"], 16), int(answer["y"], 16)) == curve.multiply(k, curve.generator)
    assert added["jobs"] == 1


def test_an_upload_fills_code_memory(wide_guest):
    rng, field = random.Random(1), named_primes(WIDE)[-1]
    # A row is eight words, and so is the program.
    rows = [rng.getrandbits(256) for _ in range(WIDE.code_words // 8 - 1)]
    source = program(
        ".input i / .output row / LD(i, R0) / LDT(rows, R0, R0) / ST(R0, row)",
        f".table rows / .row {', '.join(map(hex, rows))} / .endtable",
    )
    assembly, driver = build(source, WIDE), Driver(wide_guest)
    assert len(assembly.words) == WIDE.code_words
    wide_guest.run("mkdir -p /lib/firmware/curvecard")
    wide_guest.write("/lib/firmware/curvecard/full.img", assembly.image())
    driver["microcode"] = "full.img"
    indexes = 0, len(rows) // 2, len(rows) - 1
    jobs = (records.job(0, field.word, [*field.constants, i], beats=5, tag=i) for i in indexes)
    assert [result.outputs for result in driver.ask(*jobs)] == [[rows[i]] for i in indexes]
    driver["microcode"] = "shipped"
