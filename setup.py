"""Puts what `make` builds into the wheel. pyproject.toml has the rest."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py
from setuptools.errors import ExecError


class BuildWithProducts(build_py):
    def run(self) -> None:
        # An editable install uses the checkout's build/, and it is make that asks for one.
        if self.editable_mode:
            return
        shutil.rmtree(self.build_lib, ignore_errors=True)  # It may hold files that are gone.
        super().run()

        if subprocess.run(["sh", "tools/setup/packages.sh", "--check", sys.executable]).returncode:
            raise ExecError("curvecard cannot be built without the packages named above")
        # The generators and the assembler run in this Python, from the sources: there is no .venv.
        sources = [str(Path(folder).parent.resolve()) for folder in self.package_dir.values()]
        search_path = [*sources, *filter(None, [os.environ.get("PYTHONPATH")])]
        products = Path(self.build_lib, "curvecard/products").resolve()
        command = ["make", f"-j{len(os.sched_getaffinity(0))}", "wheel-products"]
        command += [f"DESTINATION={products}", f"PYTHON={sys.executable}", "PYTHON_TOOLS="]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(search_path)}
        if subprocess.run(command, env=environment).returncode:
            raise ExecError("make failed: see its messages above")


class WheelForAnyPython(bdist_wheel):
    """The products suit one platform, but none of them is an extension of Python."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


class NativeDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(
    distclass=NativeDistribution,
    cmdclass={"build_py": BuildWithProducts, "bdist_wheel": WheelForAnyPython},
    # Not build/ itself, whose lib/ is libcurvecard's.
    options={"build": {"build_base": "build/wheel"}},
)
