"""Writes the simulation top."""

import sys
from pathlib import Path
from curvecard_abi import load_config
from hw.soc.simulation import simulation_verilog

Path(sys.argv[1]).write_text(
    simulation_verilog(load_config(Path(sys.argv[2])), Path(sys.argv[3]).read_bytes())
)
