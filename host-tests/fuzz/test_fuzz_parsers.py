"""Coverage-guided fuzzing of the parsers in C, from seeds that are made here."""

import re
import struct
import subprocess
from itertools import product

import pytest

from curvecard import paths
from curvecard.library import config_info
from curvecard_abi import ABI
from curvecard_abi.operations import OPERATIONS
from support import records
from support.configs import CONFIGS

pytestmark = pytest.mark.long

SECONDS = 60
WRITE, REPORT, READ, RESET, REOPEN = range(5)
CURVES = 7


def packet(data):
    return struct.pack("<H", len(data)) + data


def result(tag, count, beats, body=None):
    members = {"output_count": count, "output_beats": beats, "tag": tag}
    header = records.RESULT_HEADER.pack(abi=ABI["abi_version"], **members)
    return header + (body or b"\1".ljust(beats * records.BEAT, b"\0") * count)


def curve_files():
    yield from (path.read_bytes() for path in paths.ROOT.glob("examples/curves/*.toml"))
    yield b'name = "tiny"\np = 97\na = 2\nb = 0x3 # 3\ngx = 0\ngy = "10"\norder = 5_0\n'
    for name, form in product(["secp112r1", "sect113r1", "SM2"], ["named_curve", "explicit"]):
        yield subprocess.check_output(["openssl", "ecparam", "-name", name, "-param_enc", form])


def card_answers():
    for config, beats in ("dual", 2), ("wide", 5):
        info = ABI.structs["card_info"].pack(**config_info(CONFIGS[config]))
        identity = packet(result(1, len(info) // records.BEAT, 1, info))
        for curve, operation, count in product(range(CURVES), range(len(OPERATIONS)), range(3)):
            yield bytes([curve, operation]) + identity + packet(result(2, count, beats))


def driver_steps():
    job = records.job(1, records.field_word(163), [1, 2, 3, 4], beats=2, tag=7)
    write = bytes([WRITE]) + packet(job + records.identify(tag=8))
    answer = struct.pack("<BH", REPORT, len(job) // records.BEAT) + packet(result(1, 2, 2))
    for position, step in product([0, 0x7FFD, 0xFFFF], [READ, RESET, REOPEN]):
        yield struct.pack("<BH", 1, position) + write + answer + bytes([step]) + write


# With a function that only a sound input reaches, and one that only a broken one does.
FUZZERS = {
    "curve_file": (curve_files, "curvecard_curve_from_parameters", "refuse_file"),
    "library_records": (card_answers, "curvecard_job_result", "queue_disconnect"),
    "driver_records": (driver_steps, "cc_queue_deliver", "cc_job_fail"),
}


@pytest.mark.parametrize("name", FUZZERS)
def test_no_input_breaks_the_parser(name, tmp_path):
    seeds, *functions = FUZZERS[name]
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    for number, seed in enumerate(seeds()):
        (corpus / str(number)).write_bytes(seed)

    options = "-seed=1", f"-max_total_time={SECONDS}", "-max_len=4096", "-timeout=20"
    command = [paths.built(paths.BUILD / "fuzz" / name), *options, "-print_coverage=1", corpus]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, f"its input is in {tmp_path}\n{run.stderr[-4000:]}"
    print(re.findall(r"(?m)^#\d+\s+DONE.*", run.stderr)[0])
    covered = re.findall(r"(?m)^COVERED_FUNC: .* edges: \S+ (\w+)", run.stderr)
    assert {*functions} <= {*covered}
