import pytest

from curvecard import paths
from curvecard_asm import assemble
from curvecard_asm.simulator import Simulator
from support.assembling import BINARY
from support.operands import named_job, record_of
from support.replay import replay


@pytest.fixture(scope="session")
def examples():
    return assemble(paths.ROOT / "examples/binary/main.s", BINARY)


@pytest.fixture
def run_example(examples, tmp_path):
    """Runs a program on the RTL, once for each dict of inputs, and returns the results in order.

    The simulator must agree, which shows that no result rests on what the architecture leaves open.
    """
    image = tmp_path / "examples.img"
    image.write_bytes(examples.image())

    def run(name, target, inputs):
        jobs = [named_job(examples, name, target, **values) for values in inputs]
        events = (record_of(job, tag) for tag, job in enumerate(jobs))
        results = sorted(replay(events, microcode=image).results, key=lambda result: result.tag)
        for job, result in zip(jobs, results, strict=True):
            outcome = Simulator(BINARY, examples.words, job).run()
            assert (outcome.status_name or outcome.status) == result.status
            assert list(outcome.outputs) == result.outputs
        return results

    return run
