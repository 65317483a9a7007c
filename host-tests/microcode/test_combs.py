"""The tables of P-256 and X25519, and the scalars at which a comb could break."""

import random

import pytest

from microcode.cases import MontgomeryJobs, table_jobs
from microcode.edges import edge_scalars
from microcode.runners import run_on_rtl, simulate
from reference.montgomery import X25519

ONES = 2**256 - 1
P256_ORDER = table_jobs().curve.order
X25519_ORDER = 2**252 + 27742317777372353535851937790883648493
x25519 = MontgomeryJobs(X25519, "named_prime")


def bits_for_every_row(columns):
    """Numbers whose columns, between them, put every pattern under the teeth of each comb."""
    for first in range(0, 256, columns):
        comb = sum(
            (first + column >> tooth & 1) << columns * tooth + column
            for column in range(columns)
            for tooth in range(8)
        )
        yield sum(comb << lowest for lowest in range(0, 256, 8 * columns))


def p256_scalar(bits):
    """The scalar that the card writes with these bits for +1 and -1."""
    return (2 * bits - ONES) % P256_ORDER


def test_every_row_of_p256():
    # Bits that are above the order are never used, and their complement reads the same rows.
    patterns = [min(bits, ONES - bits) for bits in bits_for_every_row(16)]
    simulate(table_jobs().mul_base(p256_scalar(bits)) for bits in patterns)


def test_every_row_of_x25519():
    simulate(map(x25519.mul_base, bits_for_every_row(32)))


def test_edge_scalars_of_p256():
    jobs = table_jobs()
    extremes = [p256_scalar(bits) for bits in (0, 1, P256_ORDER - 1)]
    simulate(map(jobs.mul_base, edge_scalars(jobs.curve) + extremes))


def test_edge_scalars_of_x25519():
    multiples = [m * X25519_ORDER + step for m in (1, 8) for step in (-1, 0, 1)]
    simulate(map(x25519.mul_base, [0, 1, 2, 2**254, ONES, *multiples]))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_last_addition_of_p256_can_be_a_doubling(sign):
    """That is when the sum before it, less its point, is n or -n."""
    bits = (sign * P256_ORDER + ONES) // 2 ^ sum(1 << place for place in range(128, 256, 16))
    last = sum((1 if bits >> place & 1 else -1) << place for place in range(128, 256, 16))
    assert bits < P256_ORDER
    assert p256_scalar(bits) == 2 * last % P256_ORDER
    run_on_rtl([table_jobs().mul_base(p256_scalar(bits))])


def test_the_tables_serve_the_wide_engine_too():
    rng = random.Random(1)
    k = rng.getrandbits(256) | 1 << 255
    run_on_rtl([table_jobs().mul_base(k), x25519.mul_base(k)], "wide")
