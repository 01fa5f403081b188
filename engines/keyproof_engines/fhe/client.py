"""The steps of the party that has the secrets."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from ..errors import BadInput, say
from . import counter_mode, scheme, stored
from .design import Design
from .stored import Reader


def set_up(design: Design, key: Sequence[int], secret_path: Path, server_path: Path) -> str:
    """Returns the setup's name. Both files hold the circuit, so no later change to a cipher can part them."""
    name, keystream = secrets.token_hex(16), design.keystream
    fields: dict[str, str | int] = {
        "cipher": design.cipher,
        "warning": design.warning,
        "scheme": design.scheme,
        "key_bits": keystream.key_bits,
        "counter_bits": keystream.counter_bits,
    }
    fhe = scheme.named(design.scheme)
    with (
        stored.writing(secret_path, "secret", name, fields) as secret,
        stored.writing(server_path, "server", name, fields) as server,
    ):
        secret.put_keystream(keystream)
        server.put_keystream(keystream)
        secret.put("key", bytes(key))
        fhe.generate(design.depth, secret, server)
        for place, bit in enumerate(key):
            server.put(f"key/{place}", fhe.to_bytes(fhe.encrypt(bit)))
    return name


def encrypt(secret: Reader, data: bytes, path: Path) -> None:
    if warning := secret.text("warning", "(?s).*"):
        say(f"{warning}\nwarning: do not encrypt real secrets with this cipher")
    keystream, key = secret.keystream(), list(secret.get("key"))
    if len(key) != keystream.key_bits or max(key) > 1:
        raise secret.damaged()
    stored.write_message(path, secret.setup, counter_mode.encrypt(keystream, key, counter_mode.bits_of(data)))


def decrypt(secret: Reader, result: Reader) -> list[int]:
    result.check_belongs_with(secret)
    fhe = scheme.of(secret)
    fhe.load_secret(secret)
    bits = []
    for place in range(result.bit_count()):
        bit = fhe.decrypt(fhe.from_bytes(result.get(f"bit/{place}")))
        if bit is None:
            raise BadInput(f"{result.path} does not decrypt: it has too much noise, or is under another key")
        bits.append(bit)
    return bits
