"""The named curves, as the openssl command prints them."""

import re
import subprocess
from functools import cache

from reference.binary_curve import BinaryCurve
from reference.prime_curve import PrimeCurve


def ecparam(*arguments):
    command = ["openssl", "ecparam", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@cache
def binary_curve_names(max_degree=255):
    """The Oakley groups, whose description takes several lines, are not among them."""
    listed = re.findall(r"(?m)^ +(\S+) *: .* (\d+) bit binary field$", ecparam("-list_curves"))
    return [name for name, degree in listed if int(degree) <= max_degree]


@cache
def prime_curve_names(max_bits=256):
    listed = re.findall(r"(?m)^ +(\S+) *: .* (\d+) bit prime field$", ecparam("-list_curves"))
    return [name for name, bits in listed if int(bits) <= max_bits]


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
    form, label = (PrimeCurve, "Prime") if "prime-field" in text else (BinaryCurve, "Polynomial")
    modulus, a, b, order, cofactor = map(number, [label, "A", "B", "Order", "Cofactor"])
    return form(modulus, a, b, generator, order, cofactor)
