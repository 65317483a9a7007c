"""What a handshake should add to the provider's counters and to the card's."""

from collections import Counter
from contextlib import contextmanager

from provider.harness import expect_jobs
from support.connection import Connection


def on_card(curve, *operations):
    return Counter(f"{curve} {operation} card" for operation in operations)


def times(count, counts):
    return Counter({label: count * each for label, each in counts.items()})


def by_outcome(counts, operation):
    outcomes = Counter()
    for label, count in counts.items():
        if label.split()[1] == operation:
            outcomes[label.split()[2]] += count
    return outcomes


EXCHANGE = on_card("X25519", "keygen", "derive")
SIGNATURE = on_card("prime256v1", "sign")
HANDSHAKE = EXCHANGE + SIGNATURE


def jobs_done(card):
    with Connection(card.path) as connection:
        return connection.card_info()["jobs"]


@contextmanager
def expect(server, card, counts):
    """The card's own counter may rise further, by the self-tests of processes that are new."""
    server.new_counts()
    before = jobs_done(card)
    yield
    assert server.new_counts() == counts
    assert jobs_done(card) - before >= _jobs(counts)


@contextmanager
def expect_exactly(server, card, counts):
    """For a server of one process, which has tested the card on these curves."""
    with expect(server, card, counts), expect_jobs(card, _jobs(counts)):
        yield


def _jobs(counts):
    return sum(count for label, count in counts.items() if label.endswith(" card"))
