"""Forks, threads and unloading."""

import pytest

from provider.harness import exchanges, expect_jobs

NAME = "sect163r2"


def assert_distinct_exchanges(client, default, command, *arguments, count, name=NAME):
    peer = default.keygen(name)
    made = [line.split() for line in client.ask(command, name, peer[1], *arguments)]
    assert len(made) == len({private for private, _, _ in made}) == count
    for private, public, secret in made:
        default.assert_agrees(name, private, public, secret, peer)


def test_use_then_fork_twice(client, default, card):
    with expect_jobs(card, 15):
        assert_distinct_exchanges(client, default, "fork", count=5)
    assert client.new_counts() == exchanges(NAME, "card", 5)


def test_fork_repeats_no_key_in_software(client, default):
    assert_distinct_exchanges(client, default, "fork", count=5, name="prime256v1")
    assert client.new_counts() == exchanges("prime256v1", "curve", 5)


def test_daemon_that_reuses_descriptors(client, default, card):
    with expect_jobs(card, 3):
        assert_distinct_exchanges(client, default, "daemon", count=1)


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_threads(start_client, default, card, sanitizer):
    client = start_client(sanitizer, device=card.path)
    with expect_jobs(card, 48):
        assert_distinct_exchanges(client, default, "threads", 16, count=16)
    assert client.new_counts() == exchanges(NAME, "card", 16)


def test_thread_outlives_an_instance(client, card):
    with expect_jobs(card, 3):
        for _ in range(3):
            client.ask("reload", NAME)
    assert client.new_counts() == {f"{NAME} keygen card": 3}
