"""Handshakes with ECDSA certificates, in which both ends load the provider."""

import subprocess

import pytest

from provider.harness import Setup, environment, exchanges, execute


@pytest.mark.parametrize(
    ("version", "group", "key_curve", "outcome"),
    [
        ("-tls1_2", "sect233r1", "prime256v1", "card"),
        ("-tls1_2", "sect239k1", "sect233k1", "card"),
        ("-tls1_2", "sect283r1", "sect233r1", "curve"),
        ("-tls1_3", "secp384r1", "prime256v1", "curve"),
    ],
)
def test_handshake(tmp_path, card, version, group, key_curve, outcome):
    request = f"req -x509 -newkey ec -pkeyopt group:{key_curve} -noenc -subj /CN=a"
    execute(f"openssl {request} -keyout key -out cert".split(), tmp_path).check_returncode()
    setup = Setup(tmp_path, device=card.path)
    both = f"{version} -groups {group}:{key_curve} -cert cert -key key -CAfile cert"
    both += " -verify_return_error"

    with subprocess.Popen(
        f"openssl s_server {both} -Verify 1 -www -accept 127.0.0.1:0".split(),
        cwd=tmp_path,
        env=environment(OPENSSL_CONF=setup.config),
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            address = next(line for line in server.stdout if line.startswith("ACCEPT")).split()[1]
            command = f"openssl s_client {both} -brief -connect {address}".split()
            client = execute(command, tmp_path, OPENSSL_CONF=setup.config)
        finally:
            server.terminate()
    assert client.returncode == 0, client.stderr
    assert f"Temp Key: ECDH, {group}," in client.stderr
    assert setup.new_counts() == exchanges(group, outcome, 2)
