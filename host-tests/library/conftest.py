import random

import pytest

from curvecard.library import Card


@pytest.fixture
def rng(request):
    return random.Random(request.node.name)


@pytest.fixture
def handle(card):
    with Card(card.path) as opened:
        yield opened
