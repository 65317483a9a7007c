"""Prints link.toml as a SystemVerilog package."""

from curvecard.serial.frames import LINK
from tools.generate.systemverilog import link_package

print(link_package(LINK), end="")
