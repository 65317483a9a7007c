"""What the host and the card agree on: records, statuses, programs, registers and configs."""

from curvecard_abi.config import MAX_ENGINES, Config, ConfigError, load_config
from curvecard_abi.spec import ABI, PCIE, Abi, Definitions, Struct

__all__ = [
    "ABI",
    "MAX_ENGINES",
    "PCIE",
    "Abi",
    "Config",
    "ConfigError",
    "Definitions",
    "Struct",
    "load_config",
]
