"""What takes servers down with other accelerators. docs/guide/operating.md has the whole list."""

import re
import resource
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from curvecard import provider_counters
from provider.harness import expect_jobs
from support.processes import activity, is_asleep, paused, wait_until
from system.counting import CHEAP_CURVE, by_outcome, cheap_handshakes, jobs_done
from tools.servers.kinds import APACHE_EVENT, APACHE_PREFORK, HAPROXY, KINDS, NGINX
from tools.servers.load import Load

long = pytest.mark.long


def descriptors(process):
    return len(list(Path(f"/proc/{process}/fd").iterdir()))


def limit_connections(card, count):
    """A virtual card closes connections for which it has no descriptor."""
    limit = descriptors(card.process.pid) + count
    resource.prlimit(card.process.pid, resource.RLIMIT_NOFILE, (limit, limit))


def replace_workers(server, count):
    old = server.workers()
    server.reload()
    wait_until(lambda: len(now := server.workers()) == count and not now & old)


def derives_on_the_card(server, load):
    load.handshake()
    return by_outcome(server.new_counts(), "derive") == {"card": 1}


def await_idle(process):
    """Fails if it spins."""
    seen = []

    def is_idle():
        seen.append(activity(process))
        return is_asleep(process) and seen[-5:] == seen[-1:] * 5

    wait_until(is_idle)


@pytest.mark.parametrize(
    ("name", "reloads"),
    [("nginx", 10), *(pytest.param(name, 50, marks=long) for name in ("nginx", "haproxy"))],
)
def test_reloads_under_load_with_few_slots(serve, start_card, name, reloads):
    kind, card = KINDS[name], start_card("binary")
    unused = descriptors(card.process.pid)
    limit_connections(card, 8)
    directives = {kind.groups: CHEAP_CURVE}
    with serve(kind, card, directives, operations="derive", spill_above=4) as server:
        load = Load(server, CHEAP_CURVE)
        load.handshake()
        for _ in range(reloads):
            with ThreadPoolExecutor(1) as pool:
                handshakes = pool.submit(load.handshakes, 2, clients=2)
                replace_workers(server, 1)
                handshakes.result()
        assert by_outcome(server.new_counts(), "derive") == {"card": 1 + 2 * reloads}
        await_idle(*server.workers())
    wait_until(lambda: descriptors(card.process.pid) == unused)


@pytest.mark.parametrize("connections", [16, pytest.param(256, marks=long)])
def test_128_workers(serve, start_card, connections):
    """Workers for which the card has no room use software."""
    card = start_card("binary")
    limit_connections(card, connections)
    directives = {NGINX.groups: CHEAP_CURVE, NGINX.workers: 128}
    with serve(NGINX, card, directives, operations="check", spill_above=0) as server:
        wait_until(lambda: len(server.workers()) == 128)
        Load(server, CHEAP_CURVE).handshakes(256, clients=32)
        outcomes = by_outcome(server.new_counts(), "check")
    served = (server.directory / "access.log").read_text().splitlines()
    assert len({line.split()[0] for line in served}) > 64
    assert outcomes.total() == 256
    assert outcomes["card"] == 256 if connections > 128 else 0 < outcomes["card"] < 256


@pytest.mark.parametrize("kind", [APACHE_EVENT, APACHE_PREFORK], ids=lambda kind: kind.name)
def test_every_apache_child_signs_after_a_graceful_restart(serve, dual_card, kind):
    with serve(kind, dual_card, {kind.workers: 3}, operations="sign") as server:
        load = Load(server)
        load.handshake()
        replace_workers(server, 3)
        children = server.workers()
        for child in children:
            with ExitStack() as others:
                for other in children - {child}:
                    await_idle(other)
                    others.enter_context(paused(other))
                server.new_counts()
                load.handshake()
            assert by_outcome(server.new_counts(), "sign") == {"card": 1}
    served = (server.directory / "access.log").read_text().splitlines()
    assert {int(line.split()[0]) for line in served[1:]} == children


@pytest.mark.parametrize("rounds", [2, pytest.param(40, marks=long)])
def test_aborted_handshakes_in_haproxy(serve, start_card, rounds):
    """Each is reset while its job waits for the card. Slots that leaked would count as `busy`."""
    card, batch = start_card("binary"), 50
    directives = {HAPROXY.groups: CHEAP_CURVE}
    with serve(HAPROXY, card, directives, operations="check", spill_above=batch + 1) as server:
        load = Load(server, CHEAP_CURVE)
        load.handshake()
        (worker,) = server.workers()
        await_idle(worker)
        unused, before = descriptors(worker), jobs_done(card)
        for sent in range(batch, rounds * batch + 1, batch):
            with paused(card.process.pid):
                connections = [load.half_handshake() for _ in range(batch)]
                await_idle(worker)
                for connection in connections:
                    connection.close()
                await_idle(worker)
            wait_until(lambda: descriptors(worker) == unused)
            # Or the card's socket would fill, and jobs be dropped before they are sent.
            wait_until(lambda sent=sent: jobs_done(card) - before == sent)
        assert "busy" not in by_outcome(server.new_counts(), "check")
        load.handshakes(batch, clients=batch)
        assert by_outcome(server.new_counts(), "check") == {"card": batch}


@pytest.mark.parametrize("sanitized", [True, False], ids=["sanitized", "shipped"])
def test_workers_that_may_lock_no_memory(serve, card, sanitized):
    """The pool asks for locked memory. ASan ignores that call, so the shipped module runs too."""
    directives, launcher = {NGINX.groups: CHEAP_CURVE}, ["prlimit", "--memlock=0"]
    with serve(NGINX, card, directives, launcher, sanitized, pool_keys=2) as server:
        Load(server, CHEAP_CURVE).handshakes(4, clients=1)
        assert server.new_counts() == cheap_handshakes(4)
        assert provider_counters.read(server.directory / "counters")["pool_refills"] > 0
        status = Path(f"/proc/{min(server.workers())}/status").read_text()
    assert re.search(r"(?m)^VmLck:\s+0 kB", status)
    assert re.search(r"(?m)^CapEff:\s+0+$", status)


# Directives, and the proxied connections that they allow. nginx needs two of its own for each, and
# closes some once fewer than a sixteenth are free. test_haproxy.py has HAProxy's limit.
LIMITS = {
    NGINX: ({"worker_connections": 432}, 200),
    APACHE_EVENT: ({"MaxRequestWorkers": 32, APACHE_EVENT.workers: 2}, 32),
    APACHE_PREFORK: ({"MaxRequestWorkers": 8, APACHE_PREFORK.workers: 8}, 8),
}


@pytest.mark.parametrize("kind", LIMITS, ids=lambda kind: kind.name)
def test_proxying_at_the_connection_limit(serve, card, back_end, kind):
    """With no more descriptors than nginx has connections."""
    directives, connections = LIMITS[kind]
    directives, launcher = directives | {kind.groups: CHEAP_CURVE}, ["prlimit", "--nofile=432"]
    back_end.hold_until(connections)
    with serve(kind, card, directives, launcher, operations="check") as server:
        with expect_jobs(card, connections):
            Load(server, CHEAP_CURVE).handshakes(connections, clients=connections)
        assert by_outcome(server.new_counts(), "check") == {"card": connections}


def test_a_hung_card_stalls_one_handshake_in_all_workers_and_after_a_reload(serve, card, plug_in):
    """Its engines hang, while it still answers who it is."""
    workers, timeout_seconds, node = 4, 4, plug_in(card)
    directives = {NGINX.groups: CHEAP_CURVE, NGINX.workers: workers}
    settings = {"timeout_ms": 1000 * timeout_seconds, "retry_ms": 10, "self_test": "yes"}
    with serve(NGINX, node, directives, operations="derive", **settings) as server:
        load, log = Load(server, CHEAP_CURVE), server.directory / "access.log"

        def stalls_until_each_worker_served_twice():
            stalls, earlier = 0, len(log.read_text().splitlines())
            while True:
                served = Counter(line.split()[0] for line in log.read_text().splitlines()[earlier:])
                if sum(count >= 2 for count in served.values()) >= workers:
                    return stalls
                began = time.monotonic()
                load.handshake()
                stalls += time.monotonic() - began >= 0.95 * timeout_seconds

        assert stalls_until_each_worker_served_twice() == 0
        assert set(by_outcome(server.new_counts(), "derive")) == {"card"}

        node.is_holding = True
        with expect_jobs(card, 0):
            assert stalls_until_each_worker_served_twice() == 1
            replace_workers(server, workers)
            assert stalls_until_each_worker_served_twice() == 0
        assert set(by_outcome(server.new_counts(), "derive")) == {"timeout"}

        node.release()
        wait_until(lambda: derives_on_the_card(server, load))


# Most handshakes spill to the CPU, which makes it quick.
DERIVE_ONLY = {"operations": "derive", "spill_above": 1}
EVERYTHING = {"pool_keys": 16}


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        pytest.param(NGINX, DERIVE_ONLY, id="nginx-derive-only"),
        *(pytest.param(kind, EVERYTHING, id=name, marks=long) for name, kind in KINDS.items()),
    ],
)
def test_the_card_is_killed_amid_500_handshakes_and_restarted(
    serve, start_card, plug_in, kind, settings
):
    cards = [start_card("dual")]
    node = plug_in(cards[0])
    # To open the card again, a worker must be in its group, and in no chroot.
    reopening = {NGINX: {NGINX.workers: 16}, HAPROXY: {"chroot": False}}
    directives = {kind.groups: "X25519"} | reopening.get(kind, {"Group": "nogroup"})
    turns, phases = threading.Lock(), []

    def disturb(number):
        with turns:
            if number == 200:
                cards[0].process.kill()
                cards[0].process.wait()
                node.path.unlink()
                node.hang_up()
                phases.append(server.new_counts())
            if number == 300:
                phases.append(server.new_counts())
                cards.append(start_card("dual"))
                node.hang_up()
                plug_in(cards[1])

    settings = settings | {"retry_ms": 100, "self_test": "yes"}
    with serve(kind, node, directives, **settings) as server:
        load = Load(server)
        load.handshake()
        load.handshakes(500, clients=8, before=disturb)
        phases.append(server.new_counts())

        wait_until(lambda: derives_on_the_card(server, load))
        assert jobs_done(cards[1]) > 0
    alive, dead, _ = outcomes = [by_outcome(counts, "derive") for counts in phases]
    assert sum(phase.total() for phase in outcomes) == 501
    assert alive["card"] > 0
    assert dead["no_card"] > 50
