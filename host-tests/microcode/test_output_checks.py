"""A wrong constant, or a fault in the microcode, must give a status and never a wrong result."""

from dataclasses import replace

import pytest

from curvecard_asm import decode, encode
from curvecard_asm.simulator import Simulator
from microcode.cases import BinaryJobs, MontgomeryJobs, PrimeJobs, prime_jobs, table_jobs
from microcode.runners import run_on_rtl
from reference.montgomery import X25519
from reference.named_curves import named_curve
from support.assembling import shipped
from support.configs import CONFIGS

K, D, Z = 0x9E3779B97F4A7C15F39CC0605CED, 0x243F6A8885A308D313198A2E0370, 0x452821E638D01377

prime, table = prime_jobs("secp112r1"), table_jobs()
binary = BinaryJobs(named_curve("sect113r1"), "sparse")
any_order = PrimeJobs(replace(prime.curve, order=None, cofactor=None))
x25519 = MontgomeryJobs(X25519, "prime")


def wrong(jobs, operand):
    return {operand: jobs.operands[operand] ^ 4}


def test_wrong_constants():
    generator = prime.curve.generator
    cases = [
        *(prime.mul(K, generator, **wrong(prime, o)) for o in ("curve_modulus", "curve_quotient")),
        *(table.mul_base(K, **wrong(table, o)) for o in ("a", "b", "radix_squared")),
        *(x25519.mul(K, 9, **wrong(x25519, o)) for o in ("a", "a24", "radix_squared", "quotient")),
        *(
            jobs.sign(D, K, Z, **wrong(jobs, operand))
            for jobs in (prime, binary)
            for operand in ("order_radix", "order_quotient")
        ),
        binary.sign(D, K, Z, **wrong(binary, "sqrt_b")),
    ]
    run_on_rtl(replace(case, expected="bad_output") for case in cases)


def outcome_with_fault(case, file, text):
    """Each instruction with that text takes its second source twice."""
    assembly = shipped("dual")
    words = list(assembly.words)
    places = [
        address
        for address, place in assembly.source_map.items()
        if str(place.file).endswith(file) and place.text.strip().startswith(text)
    ]
    assert places
    for address in places:
        instruction, fields = decode(words[address])
        words[address] = encode(instruction.name, **fields | {"ra": fields["rb"]})
    return Simulator(CONFIGS["dual"], words, case.job).run()


@pytest.mark.parametrize(
    ("case", "file", "text"),
    [
        (prime.mul(K, prime.curve.generator), "coz_ladder.s", "MUL(u, H, Ys)"),
        (any_order.mul(K, prime.curve.generator), "complete_ladder.s", "MUL(x, Z2, t)"),
        (table.mul_base(K), "prime/add.s", "MUL(rise, t, Y)"),
        (table.sign(D, K, Z), "order/sign.s", "MUL(r, d, s)"),
        (x25519.mul(K, 9), "montgomery/ladder.s", "MUL(x, Za, Za)"),
        (replace(x25519, path="named_prime").mul_base(K), "edwards.s", "MUL(T, xy2d, C)"),
        (replace(x25519, path="named_prime").mul_base(K), "x25519.s", "DIV(below, above, x)"),
    ],
)
def test_a_faulty_instruction(case, file, text):
    outcome = outcome_with_fault(case, file, text)
    assert outcome.status_name == "bad_output"
    assert not any(outcome.outputs)
