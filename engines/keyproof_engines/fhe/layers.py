"""Rebuilds the XORs of a circuit like LowMC's, so that few wires are alive at once.

A BFV ciphertext takes megabytes, and an export that shares its sums keeps some 15,000 alive. Here every
operand of an AND is written as a *form*: an integer with a bit for each input or AND that it is a sum of,
and bit 0 for the constant 1. Between two layers of ANDs, only the key and a basis of what later forms need
are kept, which is as many wires as the cipher's state. One matrix takes each basis to the next.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial, reduce

from ..circuit import AND, NOT, XOR, Gate
from .program import Keystream

_TABLE_BITS = 6
"""For the four Russians' method. It is the best for 128 to 256 rows."""


class _Span:
    """Independent forms, in the order of their arrival."""

    def __init__(self, forms: Iterable[int]) -> None:
        self.forms: list[int] = []
        self._pivots: dict[int, tuple[int, int]] = {}
        for form in forms:
            rest, choice = self._reduce(form)
            if rest:
                self._pivots[rest.bit_length()] = rest, choice | 1 << len(self.forms)
                self.forms.append(form)

    def express(self, form: int) -> int:
        """A bit for each of the forms that add up to this one."""
        rest, choice = self._reduce(form)
        assert not rest
        return choice

    def _reduce(self, form: int) -> tuple[int, int]:
        choice = 0
        while pivot := self._pivots.get(form.bit_length()):
            form, choice = form ^ pivot[0], choice ^ pivot[1]
        return form, choice


class _Builder:
    def __init__(self, inputs: int) -> None:
        self._inputs = inputs
        self.gates: list[Gate] = []

    def add(self, kind: int, a: int, b: int) -> int:
        self.gates.append((kind, a, b))
        return self._inputs + len(self.gates) - 1

    def multiply(self, rows: Sequence[int], wires: Sequence[int]) -> list[int]:
        """The four Russians' method, with one table at a time. No row is zero."""
        sums: dict[int, int] = {}
        for start in range(0, len(wires), _TABLE_BITS):
            table = {1 << i: wire for i, wire in enumerate(wires[start : start + _TABLE_BITS])}
            for place, row in enumerate(rows):
                if index := row >> start & (1 << _TABLE_BITS) - 1:
                    term = self._entry(table, index)
                    sums[place] = self.add(XOR, sums[place], term) if place in sums else term
        return [sums[place] for place in range(len(rows))]

    def _entry(self, table: dict[int, int], index: int) -> int:
        if index not in table:
            lowest = index & -index
            table[index] = self.add(XOR, self._entry(table, index ^ lowest), table[lowest])
        return table[index]

    def wire_for(self, form: int, span: _Span, wires: Sequence[int]) -> int:
        choice = span.express(form & ~1)
        terms = [wire for i, wire in enumerate(wires) if choice >> i & 1]
        wire = reduce(partial(self.add, XOR), terms) if terms else self.add(XOR, 0, 0)
        return self.add(NOT, wire, wire) if form & 1 else wire


def _layers(keystream: Keystream) -> tuple[list[list[tuple[int, int, int]]], list[int]]:
    """Each layer's ANDs, as the forms of the product and of its operands; and the outputs' forms."""
    sources = keystream.key_bits + keystream.counter_bits
    forms, depths = [2 << i for i in range(sources)], [0] * sources
    layers = defaultdict(list)
    for kind, a, b in keystream.gates:
        depths.append(max(depths[a], depths[b]) + (kind == AND))
        if kind == AND:
            forms.append(2 << sources)
            layers[depths[-1]].append((forms[-1], forms[a], forms[b]))
            sources += 1
        else:
            forms.append(forms[a] ^ (1 if kind == NOT else forms[b]))
    return [layers[depth] for depth in sorted(layers)], [forms[wire] for wire in keystream.outputs]


def rebuilt(keystream: Keystream) -> Keystream:
    """The same function, with the same ANDs."""
    key_bits, inputs = keystream.key_bits, keystream.key_bits + keystream.counter_bits
    layers, outputs = _layers(keystream)
    wanted = [[form for _, *operands in layer for form in operands] for layer in layers] + [outputs]
    builder = _Builder(inputs)
    forms, wires = [2 << i for i in range(inputs)], list(range(inputs))
    known = sum(forms)
    for depth, layer in enumerate([*layers, []]):
        before = _Span(forms)
        later = dict.fromkeys(form & known for stage in wanted[depth:] for form in stage)
        after = _Span([*forms[:key_bits], *later])
        rows = [before.express(form) for form in after.forms[key_bits:]]
        forms, wires = after.forms.copy(), wires[:key_bits] + builder.multiply(rows, wires)
        made = {form: builder.wire_for(form, after, wires) for form in dict.fromkeys(wanted[depth])}
        for product, a, b in layer:
            forms.append(product)
            wires.append(builder.add(AND, made[a], made[b]))
            known |= product
    return replace(keystream, gates=builder.gates, outputs=[made[form] for form in outputs])
