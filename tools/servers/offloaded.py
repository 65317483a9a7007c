"""A server under `curvecard run`, as a user would start it."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from curvecard.provider_counters import Stats
from tools.servers.kinds import Kind
from tools.servers.server import Directives, Server, serve

_STATS = "stats.json"


@contextmanager
def serve_offloaded(
    kind: Kind, directory: Path, device: Path, directives: Directives, *options: str | Path
) -> Iterator[Server]:
    """`options` are those of `curvecard run`."""
    launcher = [sys.executable, "-m", "curvecard", "run", "--stats", _STATS, *options, "--"]
    environment = os.environ | {"CURVECARD_DEVICE": str(device.absolute())}
    with serve(kind, directory, environment, directives, launcher) as server:
        yield server


def final_stats(server: Server) -> Stats:
    """Once the server has ended."""
    stats: Stats = json.loads((server.directory / _STATS).read_text())
    return stats
