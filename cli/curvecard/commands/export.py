"""`curvecard export`: the core for someone else's design. docs/guide/export.md describes it."""

import json
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

import click

from curvecard import inputs, paths
from curvecard.commands._microcode import config_option
from curvecard.configs import assemble_own_microcode, find_config
from curvecard.field_context import curve_context
from curvecard.rtl import cluster_sources
from curvecard_abi import ABI, Config
from curvecard_abi.image import hash_words
from curvecard_asm import Assembly

_TOP, _BENCH = "cc_axis", "cc_axis_bench"
_BEAT = ABI["beat_bytes"]
# For each input that the curve does not give.
_ANY_VALUE = 0xC0FFEE


@click.command()
@config_option
@click.argument("directory", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(config: str, directory: Path) -> None:
    """Write the core, an AXI4-Stream top and a bench into a folder that needs nothing else."""
    if directory.exists() and any(directory.iterdir()):
        raise click.ClickException(f"{directory} is not empty")
    files = _files(find_config(config), assemble_own_microcode(config))
    for name, data in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(data)
    click.echo(f"Wrote {directory}: the top is {_TOP}, and files.f lists its sources")


def _files(config: Config, assembly: Assembly) -> dict[str, bytes]:
    own = paths.HARDWARE / "export"
    sources = cluster_sources(config) | {f"{_TOP}.sv": (own / f"{_TOP}.sv").read_bytes()}
    files = {f"rtl/{name}": data for name, data in sources.items()}
    job, result = _known_answer(config, assembly)
    return files | {
        "files.f": _lines(files),
        "curvecard.core": _core(config, list(files)),
        "microcode.hex": _microcode(config, assembly),
        "microcode.img": assembly.image(),
        f"{_BENCH}.sv": (own / f"{_BENCH}.sv").read_bytes(),
        "job.hex": _beats(job),
        "result.hex": _beats(result),
        "LICENSE": (paths.HARDWARE.parent / "LICENSE").read_bytes(),
    }


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _microcode(config: Config, assembly: Assembly) -> bytes:
    words = [*assembly.words, *[0] * (config.code_words - len(assembly.words))]
    words += hash_words(assembly.image())
    return _lines(f"{word:08x}" for word in words)


def _beats(record: bytes) -> bytes:
    return _lines(
        f"{at + _BEAT == len(record):d}{record[at : at + _BEAT][::-1].hex()}"
        for at in range(0, len(record), _BEAT)
    )


def _known_answer(config: Config, assembly: Assembly) -> tuple[bytes, bytes]:
    """A job's record, and the result's by the instruction simulator."""
    context = curve_context("P-256" if "prime" in config.units else "sect163r2", config, False)
    program = inputs.find_programs(assembly, None, context)[0]
    given = dict.fromkeys(inputs.missing_inputs(program, (), context), _ANY_VALUE)
    job = inputs.make_job(program, given, context)
    outcome = inputs.simulate(assembly, config, job)
    header = ABI.structs["result_header"].pack(
        abi=ABI["abi_version"],
        status=outcome.status,
        output_count=len(outcome.outputs),
        output_beats=job.operand_beats,
    )
    size = job.operand_beats * _BEAT
    return job.record(), header + b"".join(x.to_bytes(size, "little") for x in outcome.outputs)


def _core(config: Config, sources: list[str]) -> bytes:
    """FuseSoC reads YAML, of which JSON is a subset."""

    def data(name: str) -> dict[str, object]:
        return {name: {"file_type": "user", "copyto": name}}

    def files(*entries: object) -> dict[str, object]:
        return {"file_type": "systemVerilogSource", "files": entries}

    engines = {"datatype": "int", "paramtype": "vlogparam", "default": config.engines}
    bench = {"tool": "verilator", "mode": "binary"}
    core = {
        "name": f"curvecard:core:{config.name}:{version('curvecard')}",
        "description": config.description,
        "filesets": {
            "rtl": files(*sources, data("microcode.hex")),
            "bench": files(f"{_BENCH}.sv", data("job.hex"), data("result.hex")),
        },
        "parameters": {"ENGINE_COUNT": engines},
        "targets": {
            "default": {"filesets": ["rtl"], "toplevel": _TOP},
            "sim": {
                "filesets": ["rtl", "bench"],
                "toplevel": _BENCH,
                "parameters": ["ENGINE_COUNT"],
                "flow": "sim",
                "flow_options": bench,
            },
        },
    }
    return _lines(["CAPI=2:", json.dumps(core, indent=2, ensure_ascii=False)])
