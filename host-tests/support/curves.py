"""Between the reference's curves and the library's."""

from curvecard.library import Curve, Parameters


def parameters_of(curve):
    generator = curve.generator or (None, None)
    return Parameters(curve.polynomial, curve.a, curve.b, *generator, curve.order, curve.cofactor)


def library_curve(curve):
    return Curve(parameters_of(curve))


def toml_of(curve):
    numbers = vars(parameters_of(curve)).items()
    return "".join(f'{key} = "{value:#x}"\n' for key, value in numbers if value is not None)


def outcome(result):
    """A point, None for infinity, or the name of any other status."""
    if result.status.name == "infinity":
        return None
    return result.outputs if result.outputs else result.status.name
