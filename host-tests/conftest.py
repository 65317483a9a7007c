from contextlib import ExitStack

import pytest

from curvecard.virtual import virtual_card


@pytest.fixture(scope="session")
def card():
    """A running `binary` card that all tests share: take differences of its counters."""
    with virtual_card("binary") as shared:
        yield shared


@pytest.fixture
def start_card():
    """Starts fresh cards, from the arguments of `virtual_card`, that last as long as the test."""
    with ExitStack() as cards:
        yield lambda *args, **options: cards.enter_context(virtual_card(*args, **options))
