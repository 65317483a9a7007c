"""The `guest` fixture. See docs/reference/simulators.md."""

from contextlib import ExitStack

import pytest

from tools.guest import health
from tools.guest.guest import NODE, SERIES, boot
from tools.guest.machine import DEBUG


class SharedGuest:
    """Boots when it is first needed, and again after a test that has failed in it."""

    def __init__(self, series):
        self.series = series
        self.guest = self.leak_check = None
        self._lifetime = ExitStack()

    def ready(self):
        if not self.guest:
            self.guest = self._lifetime.enter_context(boot(self.series))
            if self.series != DEBUG:
                self.leak_check = health.LeakCheck(self.guest)
        if not self.guest.is_loaded():
            self.guest.load()
        self.guest.run(["test", "-c", NODE])
        return self.guest

    def discard(self):
        self.guest = None
        self._lifetime.close()


@pytest.fixture(
    scope="package",
    params=[
        SERIES[0],
        *(pytest.param(series, marks=pytest.mark.long) for series in (*SERIES[1:], DEBUG)),
    ],
)
def shared_guest(request):
    shared = SharedGuest(request.param)
    try:
        yield shared
        if guest := shared.guest:
            if guest.is_loaded():
                guest.unload()
            if guest.series == DEBUG:
                assert health.sanitizers_are_on(guest)
            else:
                health.validate_slabs(guest)
                leaks = shared.leak_check.leaks()
                assert not leaks, "\n".join(["the module has leaked from:", *leaks])
            assert guest.take_complaints() == []
    finally:
        shared.discard()


@pytest.fixture
def guest(shared_guest, request):
    """A guest with the module loaded. A warning in its kernel's log fails the test."""
    failures = request.session.testsfailed
    sound = False
    try:
        guest = shared_guest.ready()
        yield guest
        guest.kill_all()
        for line in guest.log():
            print(line)
        assert guest.take_complaints() == []
        sound = request.session.testsfailed == failures
    finally:
        if not sound:
            shared_guest.discard()
