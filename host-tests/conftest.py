from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from curvecard.virtual import virtual_card


def pytest_addoption(parser):
    parser.addoption(
        "--device", type=Path, help="run only the tests that use the shared card, on this one"
    )


def pytest_collection_modifyitems(config, items):
    if config.getoption("device"):
        items[:] = filter(uses_the_shared_card, items)


def uses_the_shared_card(item):
    """The library's C cases ask for it by their names."""
    return "card" in item.fixturenames or "on_the_virtual_card" in item.name


@pytest.fixture(scope="session")
def card(pytestconfig):
    """A running `binary` card that all tests share: take differences of its counters."""
    if device := pytestconfig.getoption("device"):
        yield SimpleNamespace(path=device)
    else:
        with virtual_card("binary") as shared:
            yield shared


@pytest.fixture(scope="session")
def dual_card():
    with virtual_card("dual") as shared:
        yield shared


@pytest.fixture(scope="session")
def wide_card():
    with virtual_card("wide") as shared:
        yield shared


@pytest.fixture
def start_card():
    """Starts fresh cards, from the arguments of `virtual_card`, that last as long as the test."""
    with ExitStack() as cards:
        yield lambda *args, **options: cards.enter_context(virtual_card(*args, **options))
