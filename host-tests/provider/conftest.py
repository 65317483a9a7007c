from contextlib import ExitStack

import pytest

from curvecard import paths
from provider.harness import Client, Setup


@pytest.fixture(scope="session")
def default():
    """A client without the provider: the default provider's answers."""
    with Client("address") as client:
        yield client


@pytest.fixture
def start_client(tmp_path_factory):
    """Starts clients that load the provider under a sanitizer. Each has its own `new_counts`."""
    with ExitStack() as clients:

        def start(sanitizer="address", variables=None, **settings):
            module = paths.PROVIDER.parent / sanitizer / paths.PROVIDER.name
            setup = Setup(tmp_path_factory.mktemp("client"), module, **settings)
            client = Client(sanitizer, OPENSSL_CONF=setup.config, **variables or {})
            client.new_counts = setup.new_counts
            return clients.enter_context(client)

        yield start


@pytest.fixture
def client(start_client, card):
    return start_client(device=card.path)
