"""MPyC, with the mesh in place of its own sockets, which listen everywhere and take a caller at its word.

This is the only file that reaches into MPyC, whose version is pinned. It works on bare shares, which are
elements of MPyC's fields: sums and public multiples of shares are shares, and the rest is MPyC's protocols.
"""

import asyncio
import os
import sys
from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

from ..mesh import SETUP, Mesh

Element = Any
"""A member of one of MPyC's fields, which has no type annotations."""


class Runtime:
    def __init__(self, mesh: Mesh) -> None:
        # MPyC sets itself up when it is imported, from the arguments and the running event loop.
        sys.argv = ["mpyc", "--no-log", "--no-uvloop", f"-M{len(mesh.peers)}", f"-I{mesh.me}"]
        os.environ.pop("MPYC_NOPRSS", None)
        import mpyc.runtime

        self._mesh = mesh
        self._module = mpyc.runtime
        self._mpc = mpyc.runtime.mpc
        self._message_bytes = 0
        # Unpickling would let a party run code here. Lists of shares travel as plain integers.
        self._module.pickle = None
        for party in mesh.others:
            channel = SimpleNamespace(send=partial(mesh.send, party), receive=partial(self._receive, party))
            self._mpc.parties[party].protocol = channel

    async def start(self) -> None:
        """Hands round the keys for pseudorandom secret sharing, as MPyC does when it connects."""
        mesh, mpc = self._mesh, self._mpc
        for party in range(mesh.me + 1, len(mesh.peers)):
            mesh.send(party, SETUP, b"".join(mpc._prss_keys_to_peer(party)))
        for party in range(mesh.me):
            keys = await mesh.receive(party, SETUP, mpc._prss_keys_from_peer(party))
            mpc._prss_keys_from_peer(party, keys)

    def field(self, order: int) -> Any:
        return self._mpc.SecFld(order).field

    async def sum_inputs(self, elements: list[Element], senders: Sequence[int]) -> list[Element]:
        """Shares of the senders' lists, added up. Another party's list gives only the length."""
        self._expect(type(elements[0]), len(elements))
        shares = await self._mpc.input(elements, senders=list(senders))
        return [sum(rest, first) for first, *rest in zip(*shares, strict=True)]

    async def multiply(self, a: list[Element], b: list[Element]) -> list[Element]:
        """All the products in one round."""
        self._expect(type(a[0]), len(a))
        return list(await self._mpc.schur_prod(a, b))

    async def open(self, shares: list[Element], receiver: int | None = None) -> list[Element]:
        """Opens to all, or to `receiver`, and then the others get an empty list."""
        self._expect(type(shares[0]), len(shares))
        opened = list(await self._mpc.output(shares, receivers=receiver))
        return opened if receiver in (None, self._mesh.me) else []

    def random(self, field: Any, count: int) -> list[Element]:
        return list(self._mpc._randoms(field, count))

    async def random_signs(self, field: Any, count: int) -> list[Element]:
        self._expect(field, count)
        return list(await self._mpc.random_bits(field, count, signed=True))

    async def open_base_multiples(self, shares: list[Element]) -> list[tuple[int, int]]:
        """Ed25519's base point times each shared scalar, for all to see."""
        secure_group = self._mpc.SecEllipticCurve("Ed25519", "extended")
        group = secure_group.group
        secure_scalar = self._mpc.SecFld(group.order)

        def affine(point: Any) -> tuple[int, int]:
            x, y, *_ = point.normalize()
            return x.value, y.value

        def decode(data: bytes) -> Any:
            return group(tuple(map(group.field, group.field.from_bytes(data))))

        self._module.pickle = SimpleNamespace(dumps=lambda p: group.field.to_bytes(affine(p)), loads=decode)
        self._expect(group.field, 2)
        points = [secure_group.repeat_public(group.generator, secure_scalar(share)) for share in shares]
        return [affine(await point) for point in points]

    def _expect(self, field: Any, count: int) -> None:
        """MPyC would read a message of any length. One step runs at a time, so the length is known."""
        self._message_bytes = count * field.byte_length

    def _receive(self, party: int, tag: int) -> "asyncio.Future[bytes]":
        return self._mesh.receive(party, tag, self._message_bytes)
