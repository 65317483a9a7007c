"""The named binary curves, as the openssl command prints them."""

import re
import subprocess
from functools import cache

from reference.binary_curve import BinaryCurve


def ecparam(*arguments):
    command = ["openssl", "ecparam", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@cache
def binary_curve_names(max_degree=255):
    """The Oakley groups, whose description takes several lines, are not among them."""
    listed = re.findall(r"(?m)^ +(\S+) *: .* (\d+) bit binary field$", ecparam("-list_curves"))
    return [name for name, degree in listed if int(degree) <= max_degree]


@cache
def named_curve(name):
    text = ecparam("-name", name, "-param_enc", "explicit", "-text", "-noout")

    def digits(label):
        short, long = re.search(
            rf"(?m)^{label}: *(?:\d+ \(0x(\w+)\)|(\d+|(?:\n .*)+))", text
        ).groups()
        return short or re.sub(r"[\s:]", "", long)

    def number(label):
        return int(digits(label), 16)

    xy = digits(r"Generator \(uncompressed\)").removeprefix("04")
    generator = int(xy[: len(xy) // 2], 16), int(xy[len(xy) // 2 :], 16)
    polynomial, a, b, order, cofactor = map(number, ["Polynomial", "A", "B", "Order", "Cofactor"])
    return BinaryCurve(polynomial, a, b, generator, order, cofactor)
