"""Drives the test client, the openssl command and `curvecard run`."""

import json
import os
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager

from curvecard import paths, provider_counters
from support.connection import Connection

RUN = [sys.executable, "-m", "curvecard", "run"]
TIMEOUT_SECONDS = 300

# As docs/provider.md has it, but for the settings.
CONFIG = """\
openssl_conf = modules
[modules]
providers = providers
alg_section = algorithms
[providers]
default = default_provider
curvecard = curvecard
[algorithms]
default_properties = ?provider=curvecard
[default_provider]
activate = 1
[curvecard]
activate = 1
"""


def environment(**variables):
    """No card is named, and OpenSSL has no configuration, unless `variables` say otherwise."""
    inherited = {name: value for name, value in os.environ.items() if name != "CURVECARD_DEVICE"}
    given = {name: str(value) for name, value in variables.items()}
    return inherited | {"OPENSSL_CONF": os.devnull} | given


class Setup:
    """A configuration that loads the provider, and the counters that it keeps."""

    def __init__(self, directory, module=paths.PROVIDER, **settings):
        self.config, self._counters = directory / "openssl.cnf", directory / "counters"
        provider_counters.create(self._counters)
        settings |= {"module": paths.built(module), "counters": self._counters}
        lines = (f"{name} = {value}\n" for name, value in settings.items())
        self.config.write_text(CONFIG + "".join(lines))
        self._seen = Counter()

    def new_counts(self):
        """Those since the last call."""
        before, self._seen = self._seen, flatten(provider_counters.read(self._counters))
        return dict(self._seen - before)


def flatten(stats):
    """{"CURVE OPERATION card": count, "CURVE OPERATION REASON": count}"""
    counts = Counter()
    for curve, operations in stats["curves"].items():
        for operation, tally in operations.items():
            for outcome, count in {"card": tally["card_ops"], **tally["software_reasons"]}.items():
                counts[f"{curve} {operation} {outcome}"] = count
    return +counts


def exchanges(curve, outcome, count=1):
    """The counts that one side's ECDHE leaves."""
    return {f"{curve} {operation} {outcome}": count for operation in ("keygen", "check", "derive")}


class Refused(Exception):
    pass


class Client:
    """client/client.h lists the commands. A sanitizer's report fails the test."""

    def __init__(self, sanitizer, **variables):
        self._process = subprocess.Popen(
            [paths.built(paths.PROVIDER.parent / sanitizer / "client")],
            env=environment(**variables),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        try:
            self._process.communicate(timeout=TIMEOUT_SECONDS)
        finally:
            self._process.kill()
        assert self._process.returncode == 0

    def ask(self, *words):
        print(*words, file=self._process.stdin, flush=True)
        lines = []
        for line in map(str.strip, self._process.stdout):
            if line == "ok":
                return lines
            if line.startswith("error "):
                raise Refused(line.removeprefix("error "))
            lines.append(line)
        raise AssertionError("the client died")

    def keygen(self, curve, *options):
        """(private, public), in hex."""
        return tuple(self.ask("keygen", curve, *options)[0].split())

    def derive(self, curve, private, point, *options, checked=True, room=0):
        mode = "checked" if checked else "unchecked"
        return self.ask("derive", curve, private, point, mode, room, *options)[0]

    def assert_agrees(self, curve, private, public, secret, peer):
        """Works the other side of an exchange with the key pair `peer`, and the same side too."""
        assert self.derive(curve, peer[0], public) == secret == self.derive(curve, private, peer[1])


def encode_point(curve, point):
    digits = 2 * -(-curve.degree // 8)
    return "00" if point is None else f"04{point[0]:0{digits}x}{point[1]:0{digits}x}"


@contextmanager
def expect_jobs(card, jobs, failed=0):
    """By the card's own counters."""
    with Connection(card.path) as connection:
        before = connection.card_info()
        yield
        after = connection.card_info()
    assert after["jobs"] - before["jobs"] == jobs
    assert after["failed_jobs"] - before["failed_jobs"] == failed


def execute(command, cwd=None, **variables):
    return subprocess.run(
        command,
        cwd=cwd,
        env=environment(**variables),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=TIMEOUT_SECONDS,
    )


def read_counts(stats_path):
    return dict(flatten(json.loads(stats_path.read_text())))
