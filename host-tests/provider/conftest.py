from contextlib import ExitStack
from functools import cache

import pytest

from curvecard import paths
from provider.harness import TIMEOUT_SECONDS, Client, Setup
from provider.versions import SYSTEM, VARIANTS

# Each operation is one job, whose result is awaited however busy the machine is.
EXACT = {"self_test": "no", "timeout_ms": 1000 * TIMEOUT_SECONDS}


@pytest.fixture
def openssl():
    """The marks in versions.py override it."""
    return SYSTEM


def _start(directory, variant, variables, settings):
    setup = Setup(directory, VARIANTS / variant / paths.PROVIDER.name, **EXACT | settings)
    client = Client(variant, OPENSSL_CONF=setup.config, **variables or {})
    client.new_counts = setup.new_counts
    return client


@pytest.fixture
def start_client(tmp_path_factory, openssl):
    """Starts clients that load the provider under a sanitizer. Each has its own `new_counts`."""
    with ExitStack() as clients:
        yield lambda variant=openssl.variant, variables=None, **settings: clients.enter_context(
            _start(tmp_path_factory.mktemp("client"), variant, variables, settings)
        )


@pytest.fixture(scope="module")
def shared_clients(tmp_path_factory):
    """One for each variant and device. With no device, it does not load the provider."""
    with ExitStack() as clients:

        @cache
        def shared(variant, device):
            if not device:
                return clients.enter_context(Client(variant))
            directory = tmp_path_factory.mktemp("client")
            return clients.enter_context(_start(directory, variant, None, {"devices": device}))

        yield shared


@pytest.fixture
def default(shared_clients, openssl):
    """The default provider's answers."""
    return shared_clients(openssl.variant, None)


@pytest.fixture
def client_of(shared_clients, openssl):
    def find(device):
        client = shared_clients(openssl.variant, device)
        client.new_counts()
        return client

    return find


@pytest.fixture
def client(client_of, card):
    return client_of(card.path)


@pytest.fixture
def dual(client_of, dual_card):
    return client_of(dual_card.path)


@pytest.fixture
def wide(client_of, wide_card):
    return client_of(wide_card.path)


@pytest.fixture
def cardless(client_of, tmp_path_factory):
    return client_of(tmp_path_factory.getbasetemp() / "absent")


@pytest.fixture
def make_setup(tmp_path_factory, openssl):
    """Configurations for the openssl command."""
    return lambda **settings: Setup(
        tmp_path_factory.mktemp("setup"), openssl.module, **EXACT | settings
    )
