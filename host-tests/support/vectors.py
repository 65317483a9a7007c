"""Published vectors, from the cryptography_vectors package."""

import hashlib
import hmac
import re

import cryptography_vectors
from ecdsa import der


def read(path):
    with cryptography_vectors.open_vector_file(f"asymmetric/{path}", "r") as file:
        return file.read()


def entries(path):
    """Each paragraph's `name = value` lines, with the last heading of NIST's kind as `section`."""
    section = None
    for paragraph in re.split(r"\n\s*\n", read(path)):
        section = [section, *re.findall(r"(?m)^\[([PKB]-\d+.*|E[A-E] - .*)\]", paragraph)][-1]
        if lines := dict(re.findall(r"(?m)^(\w+) = (.*?) *$", paragraph)):
            yield {"section": section, **lines}


def numbers(entry, *names):
    return tuple(int(entry[name], 16) for name in names)


def digest(algorithm, message):
    return hashlib.new(algorithm.replace("-", ""), message).digest()


def rfc6979_signatures(name):
    """The private key, the hash's name, the message and (r, s) of each of the RFC's signatures."""
    path = "ECDSA/RFC6979/evppkey_ecdsa_rfc6979.txt"
    pem = re.search(rf"(?s)PrivateKey={name}_PRIV\n(.*?-----END[^\n]*)", read(path))[1]
    key = _private_key(der.unpem(pem))
    for entry in entries(path):
        if "DigestSign" in entry and entry["Key"] == f"{name}_PRIV":
            r, rest = der.remove_integer(der.remove_sequence(bytes.fromhex(entry["Output"]))[0])
            signature = r, der.remove_integer(rest)[0]
            yield key, entry["DigestSign"], entry["Input"].strip('"').encode(), signature


def _private_key(pkcs8):
    _, rest = der.remove_integer(der.remove_sequence(pkcs8)[0])
    wrapped, _ = der.remove_octet_string(der.remove_sequence(rest)[1])
    _, rest = der.remove_integer(der.remove_sequence(wrapped)[0])
    return int.from_bytes(der.remove_octet_string(rest)[0])


def rfc6979_nonce(order, key, algorithm, message):
    """The vectors leave it out, so this follows the RFC's section 3.2."""
    bits, size = order.bit_length(), (order.bit_length() + 7) // 8

    def leading(string):
        return int.from_bytes(string) >> max(0, 8 * len(string) - bits)

    hashed = digest(algorithm, message)
    seed = key.to_bytes(size) + (leading(hashed) % order).to_bytes(size)
    k, v = bytes(len(hashed)), b"\1" * len(hashed)
    for suffix in b"\0" + seed, b"\1" + seed:
        k = hmac.digest(k, v + suffix, algorithm)
        v = hmac.digest(k, v, algorithm)
    while True:
        stream = b""
        while len(stream) < size:
            stream += (v := hmac.digest(k, v, algorithm))
        if 0 < leading(stream) < order:
            return leading(stream)
        k = hmac.digest(k, v + b"\0", algorithm)
        v = hmac.digest(k, v, algorithm)
