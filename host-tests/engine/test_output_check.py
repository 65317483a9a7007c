import pytest

from engine.jobs import mixed_targets, outcome
from support.replay import replay


@pytest.mark.parametrize("index", [0, 3, 5], ids=["named", "sparse", "dense"])
def test_a_wrong_ladder_is_caught(index):
    """Only the ladder reads sqrt_b, so a wrong one stands for any fault after validation."""
    target = mixed_targets()[index]
    point = target.curve.generator
    spoiled, sound = replay(
        [target.job(77, point, sqrt_b=2), target.job(77, point)], "paper"
    ).results
    assert outcome(spoiled) == "bad_output"
    assert outcome(sound) == target.curve.multiply(77, point)
    assert spoiled.cycles == sound.cycles
