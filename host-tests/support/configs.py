"""Every config by name: the shipped ones, and those that only the tests build."""

from curvecard import paths
from curvecard_abi import load_config

CONFIGS = {
    path.stem: load_config(path)
    for folder in (paths.CONFIGS, paths.ROOT / "host-tests/configs")
    for path in sorted(folder.glob("*.toml"))
}
PRIME_CONFIGS = {name: config for name, config in CONFIGS.items() if "prime" in config.units}
