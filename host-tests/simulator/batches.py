"""Images with their jobs, and how the RTL's results differ from the simulator's."""

import random
from dataclasses import dataclass, field
from functools import cache

from curvecard_abi import Config
from curvecard_asm import encode
from curvecard_asm.image import write_image
from curvecard_asm.simulator import MeaninglessError, Simulator
from simulator.layout import dump_routine
from simulator.programs import Program
from support.fields import DIGIT, NAMED, random_field
from support.operands import record_of
from support.replay import replay

TABLE_WORDS = 12


@cache
def fields_by_path(seed):
    """Every count of digits, with degrees at both of its ends and between them."""
    rng = random.Random(seed)
    degrees = [2, 64, 65, 128, 129, 192, 193, 255]
    degrees += (rng.randrange(low + 16, low + DIGIT) for low in range(0, 256, DIGIT))
    sparse = [random_field(rng, "sparse", m) for m in degrees if m >= DIGIT + 16]
    return NAMED, sparse, [random_field(rng, "dense", m) for m in degrees]


@dataclass
class Batch:
    config: Config
    words: list[int]
    jobs: list = field(default_factory=list)
    expected: list = field(default_factory=list)

    def add(self, *jobs):
        self.expected += [Simulator(self.config, self.words, job).run() for job in jobs]
        self.jobs += jobs
        return self

    def differences(self, folder, seed=None, gap=0):
        """Runs the jobs on the RTL, `gap` cycles apart. A seed adds back-pressure."""
        image = folder / "batch.img"
        image.write_bytes(write_image(self.words))
        events = ((tag * gap, record_of(job, tag)) for tag, job in enumerate(self.jobs))
        results = replay(events, self.config.name, image, seed).results
        assert sorted(result.tag for result in results) == [*range(len(self.jobs))]
        return [
            f"job {result.tag} of program {self.jobs[result.tag].program}: {difference}"
            for result in results
            if (difference := _difference(result, self.expected[result.tag]))
        ]


def _difference(result, outcome):
    card = result.status, len(result.outputs)
    simulator = outcome.status_name or outcome.status, len(outcome.outputs)
    if card != simulator:
        return f"status and output count are {card} on the RTL, {simulator} in the simulator"
    for index, (card, simulator) in enumerate(zip(result.outputs, outcome.outputs, strict=True)):
        if card != simulator:
            return f"output {index} is {card:#x} on the RTL, {simulator:#x} in the simulator"
    return None


def random_batch(config, seed, jobs_each=1, runaway=False):
    """Fills code memory with programs. The first is a runaway, if one is wanted."""
    rng = random.Random(f"{config.name} {seed}")
    by_path = fields_by_path(seed // 500)
    batch = Batch(config, [0] * TABLE_WORDS + dump_routine(rng, config))
    number = 0
    while number < TABLE_WORDS and len(batch.words) < config.code_words - 50:
        start, endless = len(batch.words), runaway and number == 0
        fields = [rng.choice(rng.choice(by_path)) for _ in range(3)]
        program = Program(rng, config, fields, start, TABLE_WORDS, endless)
        if program.here > config.code_words:
            break
        jobs = [program.job(number) for _ in range(1 if endless else jobs_each)]
        batch.words[number] = encode("ENTRY", count=len(jobs[0].inputs), target=start)
        batch.words += program.words
        try:
            batch.add(*jobs)
            number += 1
        except MeaninglessError as error:
            # In a tiny field, a divisor is often a multiple of M. Nothing else is left to chance.
            assert "divisor" in error.cause.reason
            batch.words[number] = 0
            del batch.words[start:]
    pairs = rng.sample([*zip(batch.jobs, batch.expected, strict=True)], len(batch.jobs))
    batch.jobs, batch.expected = map(list, zip(*pairs, strict=True))
    return batch
