"""One handshake between s_server and s_client."""

import subprocess

from provider.harness import environment, execute


def make_certificate(directory, name, key, issuer=None):
    """`key` is a curve or RSA. The certificate is NAME.crt, and may issue others."""
    kind = "rsa:2048" if key == "RSA" else f"ec -pkeyopt group:{key}"
    command = f"openssl req -x509 -newkey {kind} -noenc -subj /CN={name} -keyout {name}.key"
    command += f" -out {name}.crt -addext basicConstraints=critical,CA:TRUE"
    if issuer:
        command += f" -CA {issuer}.crt -CAkey {issuer}.key"
    execute(command.split(), directory).check_returncode()


def handshake(directory, server, client):
    """Each end is (OpenSSL, its configuration, its options). Both must exit by themselves."""
    (openssl, config, options), (client_openssl, client_config, client_options) = server, client
    words = f"s_server {options} -verify_return_error -www -naccept 1 -accept 127.0.0.1:0".split()
    with subprocess.Popen(
        [openssl.command, *words],
        cwd=directory,
        env=environment(OPENSSL_CONF=config),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = next(line for line in process.stdout if line.startswith("ACCEPT")).split()[1]
            words = f"s_client {client_options} -verify_return_error -brief -connect {address}"
            command = [client_openssl.command, *words.split()]
            result = execute(command, directory, OPENSSL_CONF=client_config)
            assert process.wait(60) == 0, result.stderr
        finally:
            process.kill()
    return result
