"""Between the reference's curves and the library's."""

import pytest

from curvecard.library import Curve, Mul, Parameters
from reference.prime_curve import PrimeCurve


def parameters_of(curve):
    rest = curve.a, curve.b, *(curve.generator or (None, None)), curve.order, curve.cofactor
    if isinstance(curve, PrimeCurve):
        return Parameters(curve.prime, *rest, form="prime")
    return Parameters(curve.polynomial, *rest)


def library_curve(curve):
    return Curve(parameters_of(curve))


def toml_of(curve):
    numbers = dict(vars(parameters_of(curve)))
    modulus_key = "prime" if numbers.pop("form") == "prime" else "polynomial"
    numbers = {modulus_key: numbers.pop("modulus"), **numbers}
    return "".join(f'{key} = "{n:#x}"\n' for key, n in numbers.items() if n is not None)


def outcome(result):
    """A point or a signature, None for infinity, or the name of any other status."""
    if result.status.name == "infinity":
        return None
    return result.outputs if result.outputs else result.status.name


def assert_products(handle, expected, cases, curve=None):
    """On the card and in software. A case is a scalar and a point, or None for the generator."""
    curve = curve or library_curve(expected)
    products = [expected.multiply(k, point or expected.generator) for k, point in cases]
    assert [outcome(curve.software_mul(*case)) for case in cases] == products
    results = handle.run_all(Mul(curve, *case) for case in cases)
    assert list(map(outcome, results)) == products


def long(*cases):
    """These parameters of a test, for `make test-long` alone."""
    rows = (case if isinstance(case, tuple) else (case,) for case in cases)
    return [pytest.param(*row, marks=pytest.mark.long) for row in rows]
