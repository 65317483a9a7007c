"""Polynomials over GF(2), and the fields GF(2^m). Bit i of an int is the coefficient of t^i."""

from functools import cache


def degree(a):
    return a.bit_length() - 1


def from_terms(*exponents):
    return sum(1 << exponent for exponent in exponents)


def clmul(a, b):
    multiples = [0, a]
    for i in range(1, 8):
        multiples += [multiples[i] << 1, multiples[i] << 1 ^ a]
    product = 0
    for digit in f"{b:x}":
        product = product << 4 ^ multiples[int(digit, 16)]
    return product


def divide(a, poly):
    """Quotient and remainder."""
    quotient = 0
    while (shift := a.bit_length() - poly.bit_length()) >= 0:
        quotient |= 1 << shift
        a ^= poly << shift
    return quotient, a


@cache
def _multiples_by_top_byte(poly):
    multiples = (clmul(poly, byte) for byte in range(256))
    return {multiple >> degree(poly): multiple for multiple in multiples}


def mod(a, poly):
    m, multiples = degree(poly), _multiples_by_top_byte(poly)
    for shift in range((degree(a) - m) // 8 * 8, -1, -8):
        a ^= multiples[a >> m + shift] << shift
    return a


def mul(a, b, poly):
    return mod(clmul(a, b), poly)


def square(a, poly):
    return mod(int(f"{a:b}", 4), poly)


def inverse(a, poly):
    """By the extended Euclidean algorithm. Raises ZeroDivisionError if there is none."""
    u, v, g, h = mod(a, poly), poly, 1, 0
    while u > 1:
        shift = u.bit_length() - v.bit_length()
        if shift < 0:
            u, v, g, h, shift = v, u, h, g, -shift
        u ^= v << shift
        g ^= h << shift
    if u == 0:
        raise ZeroDivisionError(f"{a:#x} has no inverse modulo {poly:#x}")
    return mod(g, poly)


def _conjugates(a, poly):
    """a, a^2, a^4 and so on: m of them."""
    a = mod(a, poly)
    for _ in range(degree(poly)):
        yield a
        a = square(a, poly)


def sqrt(a, poly):
    *_, root = _conjugates(a, poly)
    return root


def trace(a, poly):
    total = 0
    for conjugate in _conjugates(a, poly):
        total ^= conjugate
    return total


@cache
def _quadratic_basis(poly):
    """The linear map z -> z^2 + z in echelon form: {top bit: (image, z)}."""
    basis = {}
    for i in range(degree(poly)):
        image, z = _eliminate(square(1 << i, poly) ^ 1 << i, 1 << i, basis)
        if image:
            basis[degree(image)] = image, z
    return basis


def _eliminate(image, z, basis):
    while row := basis.get(degree(image)):
        image, z = image ^ row[0], z ^ row[1]
    return image, z


def solve_quadratic(c, poly):
    """A z with z^2 + z = c, or None."""
    rest, z = _eliminate(c, 0, _quadratic_basis(poly))
    return None if rest else z


def gcd(a, b):
    while b:
        a, b = b, divide(a, b)[1]
    return a


def is_irreducible(poly):
    """Ben-Or's test: no factor in common with t^(2^i) - t, for i up to half the degree."""
    power = 2
    for _ in range(degree(poly) // 2):
        power = divide(int(f"{power:b}", 4), poly)[1]
        if gcd(poly, power ^ 2) != 1:
            return False
    return degree(poly) >= 1


def random_irreducible(rng, m, second=None):
    """Of degree m. `second` is the next exponent; each lower term is there by a coin's toss."""
    second = m - 1 if second is None else second
    for _ in range(100 * m):
        poly = 1 << m | 1 << second | rng.getrandbits(second) | 1
        if is_irreducible(poly):
            return poly
    raise ValueError(f"found no irreducible t^{m} + t^{second} + ...")
