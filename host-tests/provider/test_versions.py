"""Loading and leaving, on each version of OpenSSL."""

import pytest

from provider.harness import Client, Setup, counted, execute
from provider.versions import NEWER, SYSTEM, VARIANTS, on_every_openssl


@on_every_openssl
@pytest.mark.parametrize("outcome", ["card", "no_card"])
def test_clean_exit(tmp_path, openssl, dual_card, outcome):
    """With the default settings, so that the pool has jobs on the card as the process ends."""
    device = dual_card.path if outcome == "card" else tmp_path / "absent"
    setup = Setup(tmp_path, openssl.module, devices=device, pool_keys=2, curves="sect163k1")
    words = ["speed", "-elapsed", "-seconds", "1", "ecdhk163"]
    result = execute([openssl.command, *words], OPENSSL_CONF=setup.config)
    assert result.returncode == 0, result.stderr
    assert setup.new_counts()[f"sect163k1 keygen {outcome}"] == 2

    module = VARIANTS / openssl.variant / openssl.module.name
    setup = Setup(tmp_path, module, devices=device, pool_keys=2)
    with Client(openssl.variant, OPENSSL_CONF=setup.config) as sanitized:
        for _ in range(2):
            sanitized.keygen("sect113r1")
    assert setup.new_counts() == {f"sect113r1 keygen {outcome}": 2}


@on_every_openssl
def test_library_context_goes_before_its_thread(start_client, dual_card):
    client = start_client(devices=dual_card.path)
    for _ in range(2):
        client.ask("reload", "sect163k1")
    assert client.new_counts() == counted("sect163k1", "card", "keygen", times=2)


@pytest.mark.long
def test_module_for_3_0_serves_3_5(dual_card, tmp_path):
    """The system's OpenSSL may be upgraded under it. It leaves ECDSA-SHA256 to the default one."""
    setup = Setup(tmp_path, SYSTEM.module, devices=dual_card.path)
    with Client(NEWER[0].variant, OPENSSL_CONF=setup.config) as client:
        private, point = client.keygen("sect163k1")
        signature = client.sign("sigalg_at_once", "SHA256", "sect163k1", private, b"message")
        assert client.verify("at_once", "SHA256", "sect163k1", point, b"message", signature) == "1"
    assert setup.new_counts() == counted("sect163k1", "card", "keygen", "verify")


@pytest.mark.long
@pytest.mark.parametrize(("program", "module"), [(NEWER[1], SYSTEM), (SYSTEM, NEWER[1])])
def test_module_for_another_major_version_is_not_used(tmp_path, program, module):
    setup = Setup(tmp_path, module.module)
    words = ["genpkey", "-algorithm", "X25519"]
    result = execute([program.command, *words], OPENSSL_CONF=setup.config)
    assert result.returncode in (0, 1)
    assert program is SYSTEM or "built for OpenSSL 3" in result.stderr
    assert setup.new_counts() == {}
