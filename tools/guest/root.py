"""The guest's root file system: a small initramfs, on which it mounts the host's programs."""

import compileall
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO

import click

from curvecard import paths

GROUP_ID = 900
"""The guest's group `curvecard`. It lists `nobody`, the user of nginx's workers."""

_HERE = Path(__file__).parent

# In the order of their dependencies. A kernel has some of them built in.
_MODULES = (
    *("virtio_ring", "virtio", "virtio_pci_modern_dev", "virtio_pci_legacy_dev", "virtio_pci"),
    *("virtio_console", "netfs", "fscache", "9pnet", "9pnet_virtio", "9p", "aer_inject"),
)
_DIRECTORIES = "busybox", "dev", "etc", "lib/firmware", "lib/modules", "proc", "sys", "tmp"
_INTO_USR = "bin", "sbin", "lib64", "lib/systemd", "lib/x86_64-linux-gnu"
_SCRIPTS = {"init.sh": "init", "card-fault.sh": "busybox/card-fault", "agent.py": "agent.py"}
_PYTHON_SOURCES = "assembler", "cli", "driver/abi", "host-tests", "tools"
_TEXTS = {
    "etc/passwd": "root:x:0:0::/tmp:/bin/sh\nnobody:x:65534:65534::/tmp:/bin/sh\n",
    "etc/group": f"root:x:0:\ncurvecard:x:{GROUP_ID}:nobody\nnogroup:x:65534:\n",
}


def program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise click.ClickException(f"{name} is not installed: run 'make setup-pcie' in {paths.ROOT}")


def python() -> Path:
    """This environment's Python, by a path that the guest has too."""
    return Path(sys.executable).parent.resolve() / Path(sys.executable).name


def shares() -> list[Path]:
    """The host's directories that the guest sees, read-only and at the same paths."""
    wanted = {
        Path(path).resolve()
        for path in ("/usr", paths.ROOT, paths.BUILD, sys.prefix, sys.base_prefix)
    }
    return sorted(path for path in wanted if wanted.isdisjoint(path.parents))


def compile_python() -> None:
    """The guest would be slow to compile the checkout's modules, and could not keep them."""
    for name in _PYTHON_SOURCES:
        compileall.compile_dir(paths.ROOT / name, quiet=2)


def write_initramfs(archive: IO[bytes], modules: Path) -> None:
    """`modules` holds the kernel's own."""
    with tempfile.TemporaryDirectory(prefix="curvecard-") as name:
        root = Path(name)
        _populate(root, modules)
        members = [root, *sorted(root.rglob("*"))]
        for member in members:
            if not member.is_symlink():
                member.chmod(0o1777 if member == root / "tmp" else 0o755)
        subprocess.run(
            [program("busybox"), "cpio", "-o", "-H", "newc", "-R", "0:0"],
            input="".join(f"{member.relative_to(root)}\n" for member in members).encode(),
            stdout=archive,
            cwd=root,
            check=True,
        )


def _populate(root: Path, modules: Path) -> None:
    for name in _DIRECTORIES:
        (root / name).mkdir(parents=True)
    for name in _INTO_USR:
        (root / name).symlink_to(f"/usr/{name}")
    (root / "python").symlink_to(python().resolve())
    shutil.copy(program("busybox"), root / "busybox/busybox")
    for source, name in _SCRIPTS.items():
        shutil.copy(_HERE / source, root / name)
    for name, text in _TEXTS.items():
        (root / name).write_text(text)
    (root / "etc/shares").write_text("".join(f"{path}\n" for path in shares()))
    for place, name in enumerate(_MODULES):
        if (module := modules / f"{name}.ko").exists():
            shutil.copy(module, root / f"lib/modules/{place:02}-{name}.ko")
