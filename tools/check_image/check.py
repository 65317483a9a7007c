"""Decodes an image, and holds it to its manifest and to known answers."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from curvecard import paths
from curvecard.errors import CurvecardError
from curvecard.library import Card, config_name
from curvecard.serial import records
from curvecard.virtual import virtual_card
from curvecard_abi import Config, load_config
from curvecard_abi.image import image_hash
from hw.flow.decode.chip import Chip, decode_chip
from hw.flow.decode.configuration import DecodeError, unpack
from hw.flow.gates.netlist import NetlistError
from hw.flow.image.board import Board, load_board
from hw.flow.layout.part import Part
from tools import known_answers
from tools.check_image.board import SimulatedBoard
from tools.check_image.pcie import PcieBoard
from tools.check_image.serial import SerialBoard

Report = Callable[[str], None]

_DENSE_CURVE = paths.ROOT / "examples/curves/dense233.toml"
# By unit: each path of its multiplier, its divider, and for the primes the table and the limbs.
WORK = {
    "binary": [
        (name, "ecdh")
        for name in ("sect163r2", "sect193r1", "sect233r1", "sect113r1", str(_DENSE_CURVE))
    ],
    "prime": [("X25519", "ecdh"), ("P-256", "sign"), ("secp112r1", "ecdh"), ("RSA-1024", "sign")],
}
# Far more than any of those takes, even while it shares its engine.
_JOB_CYCLES = 600_000


def check_image(manifest_path: Path, report: Report) -> None:
    manifest = json.loads(manifest_path.read_bytes())
    board = load_board(paths.ROOT / "hw/boards" / manifest_path.name.partition("-")[0])
    texts = []
    for each in manifest, *manifest.get("variants", []):
        image = manifest_path.with_name(each["image"])
        if hashlib.sha256(image.read_bytes()).hexdigest() != each["image_sha256"]:
            raise CurvecardError(f"{image.name} is not the file that its manifest describes")
        head, _, settings = unpack(image).partition("\n.tile ")
        if head.split()[1] != Part.parse(each["part"]).device:
            raise CurvecardError(f"{image.name} is not for the {each['part']}")
        texts.append((head, settings))
        if settings != texts[0][1]:
            raise CurvecardError(f"{image.name} has other settings than {manifest['image']}")
    check_settings("\n.tile ".join(texts[0]), board, manifest, report)


def check_settings(text: str, board: Board, manifest: dict[str, Any], report: Report) -> None:
    """`text` is ecpunpack's."""
    config = load_config(paths.ROOT / f"hw/configs/{manifest['config']}.toml")
    microcode = paths.built(paths.image(config.name)).read_bytes()
    try:
        chip = decode_chip(text, board)
        _check_size(chip, manifest, report)
        running: SimulatedBoard = (
            SerialBoard(chip, board.oscillator_mhz, microcode, config.code_words)
            if board.link == "serial"
            else PcieBoard(chip, board.oscillator_mhz)
        )
    except (DecodeError, NetlistError) as error:
        raise CurvecardError(f"the image does not decode: {error}") from None

    microseconds = round(_JOB_CYCLES / chip.engine_mhz)
    info = records.card_info(running.run([records.IDENTIFY], microseconds)[0])
    khz = running.clock_khz if isinstance(running, SerialBoard) else info["clock_khz"]
    if (config_name(info), info["engines"]) != (config.name, manifest["engines"]):
        raise CurvecardError(f"the card says that it has {info['engines']} of {config_name(info)}")
    if abs(khz - 1000 * chip.engine_mhz) > 20:
        raise CurvecardError(f"the card reports a clock of {khz} kHz")
    if info["microcode_hash"] != image_hash(microcode):
        raise CurvecardError("the card's microcode is not that of these sources")
    report(f"the {board.link} link is up, and the card identifies itself")

    for answers in _batches(config, info["engines"]):
        results = running.run(known_answers.tagged(answers), microseconds)
        known_answers.check(answers, results)
        report(
            f"{len(results)} right results: {', '.join(dict.fromkeys(a.label for a in answers))}"
        )


def _check_size(chip: Chip, manifest: dict[str, Any], report: Report) -> None:
    if abs(chip.engine_mhz - manifest["mhz"]) > 0.001:
        raise CurvecardError(
            f"the PLL makes {float(chip.engine_mhz):.3f} MHz, not {manifest['mhz']}"
        )
    flip_flops, multipliers = len(chip.netlist.flip_flops), len(chip.netlist.multipliers)
    report(
        f"decoded {flip_flops:,} flip-flops and {multipliers} DSP blocks, at {manifest['mhz']} MHz"
    )


def _batches(config: Config, engines: int) -> list[list[known_answers.KnownAnswer]]:
    """The engines take jobs in turn, so each gets one of each kind, and fills all its contexts."""
    with virtual_card(config.name) as virtual, Card(virtual.path) as card:
        return [
            [
                answer
                for name, op in WORK[unit]
                for answer in known_answers.known_answers(card, name, op, engines)[:engines]
            ]
            for unit in config.units
        ]
