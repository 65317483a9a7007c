"""The inputs at which ladders and addition formulas break, on curves of any size."""

from reference import ecdsa


def edge_scalars(curve):
    if not curve.order:
        top = 1 << curve.degree
        return [0, 1, 2, 3, top - 1, top, top + 1, 2 * top - 1]
    n, limit = curve.order, 1 << curve.order.bit_length()
    # The card negates scalars above n / 2, and the ladder's own wraps round at limit - n.
    return [0, 1, 2, n // 2, n // 2 + 1, n - 2, n - 1, n, limit - n - 1, limit - n, limit - 1]


def key_pair(rng, curve):
    d = rng.randrange(1, curve.order)
    return d, curve.multiply(d, curve.generator)


def edge_signatures(rng, jobs):
    curve, n = jobs.curve, jobs.curve.order
    largest = (1 << n.bit_length()) - 1
    d, k, z = (rng.randrange(1, n) for _ in "dkz")
    r, _ = ecdsa.sign(curve, d, k, z)
    return [
        *(jobs.sign(d, nonce, z) for nonce in (0, 1, 2, n - 2, n - 1, n, largest)),
        *(jobs.sign(d, k, digest) for digest in (0, n, largest)),
        *(jobs.sign(key, k, z) for key in (1, n - 1, largest)),
        jobs.sign(d, k, -r * d % n),  # s = 0
    ]


def edge_verifications(rng, jobs):
    curve, n = jobs.curve, jobs.curve.order
    d, key = key_pair(rng, curve)
    k, z = rng.randrange(1, n), rng.randrange(n)
    r, s = ecdsa.sign(curve, d, k, z)

    # u1 = 0 twice, the largest digest, and equal halves.
    digests = z, 0, n, (1 << n.bit_length()) - 1, r * d % n
    valid = [jobs.verify(key, digest, *ecdsa.sign(curve, d, k, digest)) for digest in digests]
    valid.append(jobs.verify(key, z, r, n - s))
    assert {case.expected for case in valid} == {()}

    # Opposite halves, with the r that doubling one of them would give.
    opposite = jobs.verify(key, -r * d % n, *ecdsa.sign(curve, d, k, r * d % n))
    unreduced = [(r + n, s), (r, s + n)]
    largest = (1 << jobs.order_field.bits) - 1
    pairs = [(0, s), (r, 0), (0, 0), (n, s), (r, n), (largest, s), (r, largest), *unreduced]
    invalid = [
        opposite,
        jobs.verify(key, z ^ 1, r, s),
        jobs.verify(curve.negate(key), z, r, s),
        *(jobs.verify(key, z, *pair) for pair in pairs if max(pair) <= largest),
    ]
    assert {case.expected for case in invalid} == {"bad_signature"}
    return [*valid, *invalid, jobs.verify((key[0], key[1] ^ 1), z, r, s)]
