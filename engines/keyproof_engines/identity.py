"""Who the parties are. Each has a self-signed certificate, which the others pin, so there is no authority."""

import re
import secrets
import shutil
import ssl
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import BadInput, Failure
from .files import read_text, scratch

_CONFIG = """\
[req]
prompt = no
distinguished_name = name
x509_extensions = extensions
[name]
CN = keyproof {name}
[extensions]
basicConstraints = critical, CA:FALSE
extendedKeyUsage = serverAuth, clientAuth
subjectKeyIdentifier = hash
"""


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @staticmethod
    def parse(text: str) -> "Address":
        match = re.fullmatch(
            r"(?:\[([0-9a-fA-F:.]+)\]|((?:[\w-]{1,63}\.)*[\w-]{1,63})):(\d{1,5})", text, re.A
        )
        if match is None or not 0 < int(match[3]) < 1 << 16:
            raise BadInput(f"{text} is not HOST:PORT")
        return Address(match[1] or match[2], int(match[3]))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Peer:
    address: Address
    certificate: bytes


@dataclass(frozen=True, repr=False)
class Identity:
    """A private key and its certificate, in PEM."""

    private_key: str
    certificate: str

    @property
    def pin(self) -> bytes:
        return ssl.PEM_cert_to_DER_cert(self.certificate)

    def context(self, is_server: bool, trusted: Sequence[bytes]) -> ssl.SSLContext:
        """TLS 1.3 with both sides' certificates. A pinned certificate says more than a host's name would."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if is_server else ssl.PROTOCOL_TLS_CLIENT)
        context.minimum_version = ssl.TLSVersion.TLSv1_3
        context.check_hostname = False
        context.verify_mode = ssl.CERT_REQUIRED
        for certificate in trusted:
            context.load_verify_locations(cadata=certificate)
        with scratch() as folder:
            (folder / "identity").write_text(self.private_key + self.certificate)
            context.load_cert_chain(folder / "identity")
        return context


def generate() -> Identity:
    if shutil.which("openssl") is None:
        raise BadInput("certificates are made with the openssl command; install it, and run this again")
    with scratch() as folder:
        (folder / "config").write_text(_CONFIG.format(name=secrets.token_hex(8)))
        for command in (
            "ecparam -name prime256v1 -genkey -noout -out key",
            "req -new -x509 -sha256 -days 3650 -config config -key key -out certificate",
        ):
            done = subprocess.run(["openssl", *command.split()], cwd=folder, capture_output=True, text=True)
            if done.returncode:
                raise Failure(f"openssl could not make a certificate: {done.stderr.strip()}")
        return Identity((folder / "key").read_text(), (folder / "certificate").read_text())


def read(path: str) -> Identity:
    text = read_text(path)
    identity = Identity(_section(path, text, "PRIVATE KEY"), _section(path, text, "CERTIFICATE"))
    try:
        identity.context(True, [identity.pin])
    except (ssl.SSLError, ValueError):
        raise BadInput(f"{path} is damaged: make another with `engines/run identity`") from None
    return identity


def read_peers(path: str) -> list[Peer]:
    """A line for each party: HOST:PORT, and its certificate's file, from the list's own folder."""
    peers = []
    for line in map(str.strip, read_text(path).splitlines()):
        if not line or line.startswith("#"):
            continue
        address, *name = line.split(maxsplit=1)
        if not name:
            raise BadInput(f"each line of {path} needs HOST:PORT and then a certificate's file")
        file = str(Path(path).parent / name[0])
        try:
            certificate = ssl.PEM_cert_to_DER_cert(_section(file, read_text(file), "CERTIFICATE"))
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=certificate)
        except (ssl.SSLError, ValueError):
            raise BadInput(f"the certificate in {file} is damaged") from None
        peers.append(Peer(Address.parse(address), certificate))
    if len({peer.certificate for peer in peers}) < len(peers):
        raise BadInput(f"two parties in {path} have the same certificate")
    return peers


def _section(path: str, text: str, kind: str) -> str:
    match = re.search(rf"-----BEGIN ((?:EC |RSA )?{kind})-----([\w\s+/=]+)-----END \1-----", text, re.A)
    if match is None:
        raise BadInput(f"{path} holds no {kind.lower()}; `engines/run identity` makes one")
    return "\n".join([f"-----BEGIN {match[1]}-----", *match[2].split(), f"-----END {match[1]}-----\n"])
