from contextlib import ExitStack

import pytest

from card import programs
from curvecard import paths
from curvecard_abi import load_config
from support.connection import Connection


@pytest.fixture
def config(request):
    """`binary`, unless a test is parametrized with other names, indirectly."""
    name = getattr(request, "param", "binary")
    folder = paths.CONFIGS if name in paths.config_names() else paths.ROOT / "host-tests/configs"
    return load_config(folder / f"{name}.toml")


@pytest.fixture
def image(config, tmp_path):
    path = tmp_path / "programs.img"
    path.write_bytes(programs.image(config))
    return path


@pytest.fixture
def card(start_card, config, image):
    """In this folder each test has a card of its own, with the microcode of programs.py."""
    return start_card(config.name, image)


@pytest.fixture
def connect(card):
    with ExitStack() as connections:
        yield lambda: connections.enter_context(Connection(card.path))


@pytest.fixture
def client(connect):
    return connect()
