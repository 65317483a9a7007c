"""Runs a module of cocotb cases on a model that hw/soc/soc.mk builds."""

import os
import subprocess
import sys
from xml.etree import ElementTree

from find_libpython import find_libpython

from curvecard import paths


def simulate(model, module, directory, timeout, cases=()):
    """Whether each of `cases` passed, by name. The default is all of the module's."""
    environment = {
        "MODULE": f"soc.{module}",
        "TESTCASE": ",".join(cases),
        "TOPLEVEL": "cc_soc",
        "TOPLEVEL_LANG": "verilog",
        "LIBPYTHON_LOC": find_libpython(),
        "VIRTUAL_ENV": sys.prefix,
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    program = paths.built(paths.BUILD / "soc" / model / "Vtop")
    subprocess.run(
        [program], cwd=directory, env=os.environ | environment, check=True, timeout=timeout
    )

    # The model exits with 0 whatever the cases find.
    ran = ElementTree.parse(directory / "results.xml").findall(".//testcase")
    return {case.get("name"): len(case) == 0 for case in ran}
