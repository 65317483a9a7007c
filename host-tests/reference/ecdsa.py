"""ECDSA as FIPS 186 has it, on a prime or binary curve. `z` is the digest as a number."""


def leading_bits(curve, digest):
    excess = max(0, 8 * len(digest) - curve.order.bit_length())
    return int.from_bytes(digest, "big") >> excess


def sign(curve, d, k, z):
    """(r, s), or None if this nonce gives no signature."""
    n = curve.order
    if k % n == 0:
        return None
    r = curve.multiply(k, curve.generator)[0] % n
    s = (z + r * d) * pow(k, -1, n) % n
    return (r, s) if r and s else None


def verify(curve, public_key, z, r, s):
    n = curve.order
    if not (0 < r < n and 0 < s < n):
        return False
    w = pow(s, -1, n)
    halves = curve.multiply(z * w % n, curve.generator), curve.multiply(r * w % n, public_key)
    total = curve.add(*halves)
    return total is not None and total[0] % n == r
