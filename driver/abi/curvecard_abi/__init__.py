"""What the host and the card agree on: records, statuses, programs and configs."""

from curvecard_abi.config import Config, ConfigError, load_config
from curvecard_abi.spec import ABI, Abi, Struct

__all__ = ["ABI", "Abi", "Config", "ConfigError", "Struct", "load_config"]
