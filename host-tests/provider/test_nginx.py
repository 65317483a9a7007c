"""The system's nginx under `curvecard run`, and the demo."""

import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from curvecard import paths
from demo import client, nginx
from provider.harness import RUN, environment, exchanges, execute, expect_jobs, read_counts

NAME = "sect233r1"
DEMO = [sys.executable, "-m", "demo"]


@pytest.fixture
def serve(tmp_path):
    """As root, nginx's workers drop their privileges. They always clear their environment."""

    def start(device, workers):
        launcher = [*RUN, "--stats", tmp_path / "stats", "--"]
        variables = environment(CURVECARD_DEVICE=device)
        return nginx.serve(tmp_path, launcher, variables, f"{NAME}:secp384r1", workers)

    return start


def handshakes(server, count):
    """Returns the workers that served them."""
    with ThreadPoolExecutor(4) as pool:
        made = list(pool.map(lambda _: client.handshake(server.port, NAME), range(count)))
    assert {handshake.group for handshake in made} == {NAME}
    return {handshake.worker for handshake in made}


def test_workers_are_counted_even_if_killed(serve, card, tmp_path):
    with expect_jobs(card, 3 * 24), serve(card.path, workers=4) as server:
        first = handshakes(server, 16)
        assert len(first) > 1
        for worker in first:
            assert Path(f"/proc/{worker}/status").read_text().split("Uid:")[1].split()[0] != "0"
            os.kill(worker, signal.SIGKILL)
        assert not handshakes(server, 8) & first
        assert client.handshake(server.port, "secp384r1").group == "secp384r1"
    expected = exchanges(NAME, "card", 24) | exchanges("secp384r1", "curve")
    assert read_counts(tmp_path / "stats") == expected
    assert server.process.returncode == 0


def test_reload_keeps_the_card(serve, card, tmp_path):
    with serve(card.path, workers=1) as server:
        old, count = handshakes(server, 1), 2
        server.process.send_signal(signal.SIGHUP)
        while handshakes(server, 1) == old:
            count += 1
            assert count < 100
    assert read_counts(tmp_path / "stats") == exchanges(NAME, "card", count)


def test_card_killed_under_load(serve, start_card, tmp_path):
    card = start_card()
    with serve(card.path, workers=2) as server, ThreadPoolExecutor(1) as pool:
        handshakes(server, 2)
        load = pool.submit(handshakes, server, 16)
        handshakes(server, 1)
        card.process.kill()
        load.result()
        handshakes(server, 1)
    counts = read_counts(tmp_path / "stats")
    # A worker that has dropped root cannot tell a dead card from one that is closed to it.
    outcomes = {label.split()[-1] for label in counts}
    assert {"card"} < outcomes <= {"card", "no_card", "permission"}
    assert sum(counts.values()) == 3 * 20


@contextmanager
def leaving_nothing(directory):
    """Of a program that has `directory` as its TMPDIR. nginx and `run` have it as an argument."""
    yield
    assert not list(directory.iterdir())
    for arguments in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            assert bytes(directory) not in arguments.read_bytes()


def test_demo(tmp_path):
    with leaving_nothing(tmp_path):
        demo = execute(DEMO, paths.ROOT, TMPDIR=tmp_path, PATH="/usr/bin:/bin")
    assert demo.returncode == 0, demo.stderr
    assert re.search(r"(?m)^jobs +30$", demo.stdout)
    assert re.search(r"(?m)^busy_cycles +[1-9]", demo.stdout)


def test_demo_fails_if_the_card_is_idle(tmp_path):
    """OpenSSL passes over a provider that does not load, and the handshakes succeed."""
    config = tmp_path / "openssl.cnf"
    config.write_text("[curvecard_provider]\ntimeout_ms = never\n")
    demo = execute(DEMO, paths.ROOT, OPENSSL_CONF=config)
    assert demo.returncode == 1
    assert "handshake 10" in demo.stdout
    assert "the card did not do" in demo.stderr


def test_demo_cleans_up_when_terminated(tmp_path):
    options = {"cwd": paths.ROOT, "env": environment(TMPDIR=tmp_path), "stdout": subprocess.PIPE}
    with leaving_nothing(tmp_path), subprocess.Popen(DEMO, text=True, **options) as demo:
        next(line for line in demo.stdout if line.startswith("handshake"))
        demo.terminate()
        demo.communicate()
    assert demo.returncode == 1
