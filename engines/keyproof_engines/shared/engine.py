"""Chooses the protocol for a cipher, and keeps a batch within memory."""

from ..ciphers import Cipher
from ..circuit import AND, Circuit
from ..errors import BadInput
from ..mesh import Mesh
from ..parties import Inputs, Roles
from ..prfs import Mimc
from ..values import Values
from . import arithmetic, boolean
from .runtime import Runtime

MOST_PRODUCTS = 1 << 21
MOST_WIRES = 1 << 30
# The Legendre PRF takes two exponentiations for each, with no message between to show that a party lives.
MOST_KEY_USES = 1 << 16


class Shared:
    fewest_parties = 3
    """Between two, Shamir's threshold is 0, and each share is the secret itself."""

    def __init__(self, cipher: Cipher, protocol: str | None) -> None:
        if protocol is not None and not isinstance(cipher, Mimc):
            raise BadInput("--protocol is for MiMC alone")
        self.cipher = cipher
        self.protocol = protocol or "basic"
        self.most_blocks = _most_blocks(cipher)
        self.needs_key = bool(cipher.key)
        self.task = f"shared {self.protocol} {cipher.digest}"

    def prepare(self, mesh: Mesh) -> None:
        self.runtime = Runtime(mesh)

    async def compute(self, mesh: Mesh, roles: Roles, inputs: Inputs) -> list[Values]:
        await self.runtime.start()
        if isinstance(self.cipher, Circuit):
            return await boolean.encrypt(self.runtime, self.cipher, len(mesh.peers), roles, inputs)
        return await arithmetic.encrypt(self.runtime, self.cipher, self.protocol, roles, inputs)


def _most_blocks(cipher: Cipher) -> int:
    if isinstance(cipher, Circuit):
        products = cipher.input_count + sum(kind == AND for kind, _, _ in cipher.gates)
        return max(1, min(MOST_PRODUCTS // products, MOST_WIRES // (1 + len(cipher.gates))))
    if isinstance(cipher, Mimc):
        return MOST_PRODUCTS // (cipher.rounds * (cipher.exponent - 1))
    return MOST_KEY_USES // len(cipher.key)
