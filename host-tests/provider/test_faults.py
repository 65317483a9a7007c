"""A card that is missing, dead, frozen or wrong; and the settings that name it."""

import signal
import socket
import threading
import time
from contextlib import contextmanager

import pytest

from curvecard_abi import ABI
from provider.harness import Refused, Setup, exchanges, execute, expect_jobs
from support import records

NAME = "sect163r2"


@pytest.fixture
def exchange(default):
    def run(client):
        peer = default.keygen(NAME)
        default.assert_agrees(NAME, *client.ask("threads", NAME, peer[1], 1)[0].split(), peer)
        return client.new_counts()

    return run


@contextmanager
def faulty_card(card, path, spoil):
    """Stands before `card` for one client. `spoil` changes a result, or hangs up with None."""

    def relay(listener):
        link, _ = listener.accept()
        path.unlink()
        with link, socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as real:
            real.connect(str(card.path))
            while job := link.recv(ABI["max_packet_bytes"]):
                real.send(job)
                result = real.recv(ABI["max_packet_bytes"])
                program = records.JOB_HEADER.unpack(job[: records.JOB_HEADER.size])["program"]
                if program != ABI["program_identify"] and not (result := spoil(result)):
                    return
                link.send(result)

    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
        listener.bind(str(path))
        listener.listen()
        threading.Thread(target=relay, args=[listener], daemon=True).start()
        yield path


def with_status(name):
    return lambda result: result[:1] + bytes([ABI.enums["status"][name]]) + result[2:]


def test_device_from_the_environment(start_client, exchange, card):
    client = start_client(variables={"CURVECARD_DEVICE": card.path})
    with expect_jobs(card, 3):
        assert exchange(client) == exchanges(NAME, "card")


def test_setting_overrides_the_environment(start_client, exchange, card, tmp_path):
    client = start_client(variables={"CURVECARD_DEVICE": card.path}, device=tmp_path / "absent")
    with expect_jobs(card, 0):
        assert exchange(client) == exchanges(NAME, "no_card")


def test_device_that_is_a_plain_file(start_client, exchange, tmp_path):
    (tmp_path / "file").touch()
    assert exchange(start_client(device=tmp_path / "file")) == exchanges(NAME, "no_card")
    assert (tmp_path / "file").read_bytes() == b""


@pytest.mark.parametrize("value", ["soon", "-1", "5s", "600001"])
def test_bad_timeout_keeps_the_provider_out(tmp_path, value):
    setup = Setup(tmp_path, device=tmp_path / "absent", timeout_ms=value)
    listed = execute(["openssl", "list", "-providers"], OPENSSL_CONF=setup.config)
    assert "default" in listed.stdout
    assert "curvecard" not in listed.stdout


def test_card_killed_and_restarted(start_client, start_card, exchange, tmp_path):
    path = tmp_path / "card"
    client = start_client(device=path)
    for _ in range(2):
        assert exchange(client) == exchanges(NAME, "no_card")
        path.unlink(missing_ok=True)
        card = start_card(path=path)
        with expect_jobs(card, 3):
            assert exchange(client) == exchanges(NAME, "card")
        card.process.kill()
        card.process.wait()


@contextmanager
def frozen(card):
    card.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        card.process.send_signal(signal.SIGCONT)


def test_frozen_card_is_left_alone_and_taken_back(start_client, start_card, exchange):
    card = start_card()
    client = start_client(device=card.path, timeout_ms=3000)
    assert exchange(client) == exchanges(NAME, "card")
    with frozen(card):
        assert exchange(client) == exchanges(NAME, "timeout")
    assert exchange(client) == exchanges(NAME, "timeout")
    time.sleep(10)
    assert exchange(client) == exchanges(NAME, "card")


def test_card_that_dies_with_a_job(start_client, exchange, card, tmp_path):
    with faulty_card(card, tmp_path / "card", lambda result: None) as path:
        assert exchange(start_client(device=path)) == exchanges(NAME, "no_card")


@pytest.mark.parametrize("status", ["bad_output", "watchdog", "unknown_program"])
def test_card_that_fails(start_client, exchange, card, tmp_path, status):
    with faulty_card(card, tmp_path / "card", with_status(status)) as path:
        assert exchange(start_client(device=path)) == exchanges(NAME, "fault")


def test_garbled_public_key_is_not_handed_out(start_client, default, card, tmp_path):
    def flip_a_bit_of_x(result):
        at = records.RESULT_HEADER.size
        return result[:at] + bytes([result[at] ^ 1]) + result[at + 1 :]

    with faulty_card(card, tmp_path / "card", flip_a_bit_of_x) as path:
        client = start_client(device=path)
        default.ask("check", NAME, client.keygen(NAME)[1])
        assert client.new_counts() == {f"{NAME} keygen fault": 1}


@pytest.mark.parametrize("status", ["out_of_range", "not_on_curve", "wrong_subgroup"])
def test_refusal_is_final(start_client, default, card, tmp_path, status):
    """The points are good, so software would accept them if it were asked."""
    with faulty_card(card, tmp_path / "card", with_status(status)) as path:
        client = start_client(device=path)
        private, public = client.keygen(NAME)
        default.ask("check", NAME, public)
        with pytest.raises(Refused):
            client.ask("check", NAME, public)
        with pytest.raises(Refused):
            client.derive(NAME, private, public, checked=False)
        counts = client.new_counts()
    assert counts == {f"{NAME} keygen fault": 1, f"{NAME} check card": 1, f"{NAME} derive card": 1}
