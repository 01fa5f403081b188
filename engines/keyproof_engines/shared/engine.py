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


class Shared:
    def __init__(self, cipher: Cipher, protocol: str | None) -> None:
        if protocol is not None and not isinstance(cipher, Mimc):
            raise BadInput("--protocol is for MiMC alone")
        self.cipher = cipher
        self.protocol = protocol or "basic"
        self.needs_key = bool(cipher.key)
        self.task = f"shared {self.protocol} {cipher.digest}"

    def prepare(self, mesh: Mesh) -> None:
        self.runtime = Runtime(mesh)

    async def compute(self, mesh: Mesh, roles: Roles, inputs: Inputs) -> list[Values]:
        if roles.block_count > (most := self._most_blocks()):
            raise BadInput(f"a batch of {self.cipher.name} has {most} blocks at most")
        await self.runtime.start()
        if isinstance(self.cipher, Circuit):
            return await boolean.encrypt(self.runtime, self.cipher, len(mesh.peers), roles, inputs)
        return await arithmetic.encrypt(self.runtime, self.cipher, self.protocol, roles, inputs)

    def _most_blocks(self) -> int:
        cipher = self.cipher
        if isinstance(cipher, Circuit):
            products = cipher.input_count + sum(kind == AND for kind, _, _ in cipher.gates)
            return max(1, min(MOST_PRODUCTS // products, MOST_WIRES // (1 + len(cipher.gates))))
        products = cipher.rounds * (cipher.exponent - 1) if isinstance(cipher, Mimc) else 4 * len(cipher.key)
        return MOST_PRODUCTS // products
