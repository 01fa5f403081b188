"""What `fhe` does to a circuit before any of it is encrypted, checked on plain bits."""

import operator
import random
import unittest
from unittest import mock

from keyproof_engines import ciphers
from keyproof_engines.circuit import AND, NOT, XOR
from keyproof_engines.fhe import counter_mode, design, layers, noise
from keyproof_engines.fhe.program import ZERO, Keystream, decryption

from .support import vectors

IN_THE_CLEAR = {XOR: operator.xor, AND: operator.and_, NOT: lambda a, _: 1 - a, ZERO: lambda *_: 0}


def bits(value, count):
    return [value >> i & 1 for i in range(count)]


def random_keystream(draw):
    key_bits, counter_bits, gates = draw.randint(1, 5), draw.randint(0, 4), []
    for wire in range(key_bits + counter_bits, draw.randint(10, 60)):
        kind, a, b = draw.choice([XOR, XOR, AND, NOT]), draw.randrange(wire), draw.randrange(wire)
        gates.append((kind, a, a if kind == NOT else b))
    return Keystream(key_bits, counter_bits, gates, [draw.randint(0, wire) for _ in range(8)])


def gate_by_gate(keystream, key, counter):
    wires = key + bits(counter, keystream.counter_bits)
    for kind, a, b in keystream.gates:
        wires.append(IN_THE_CLEAR[kind](wires[a], wires[b]))
    return [wires[wire] for wire in keystream.outputs]


class Circuits(unittest.TestCase):
    def test_folding_and_rebuilding_keep_the_function(self):
        draw = random.Random(22)
        for _ in range(1000):
            keystream = random_keystream(draw)
            key, counter = bits(draw.getrandbits(5), keystream.key_bits), draw.getrandbits(4)
            data = bits(draw.getrandbits(8), draw.randint(1, 8))
            expected = list(map(operator.xor, data, gate_by_gate(keystream, key, counter)))
            for form in (keystream, layers.rebuilt(keystream)):
                program = decryption(form, counter, data)
                self.assertEqual(program.run(key, IN_THE_CLEAR), expected)
                self.assertTrue(all(a != b for kind, a, b in program.gates if kind in (XOR, AND)))

    def test_the_recommended_lowmc_gives_its_vectors_in_little_memory(self):
        name = "lowmc-256-128-63-14"
        chosen = design.choose(ciphers.load(ciphers.Choice(name)), self.fail, None, 0)
        self.assertEqual((chosen.scheme, chosen.depth), ("levelled", 18))
        vector = vectors(name)[-1]
        program = decryption(chosen.keystream, int(vector["plaintext"], 16), [0] * 256)
        output = program.run(bits(int(vector["key"], 16), 128), IN_THE_CLEAR)
        self.assertEqual(counter_mode.bytes_of(output).hex(), vector["ciphertext"])
        self.assertLess(program.most_alive(), 1000)

    def test_counter_mode_is_that_of_sp_800_38a(self):
        """Its example F.5.1, cut short within the second block."""
        keystream = counter_mode.keystream_of(ciphers.load(ciphers.Choice("aes-128")))
        key = bits(0x2B7E151628AED2A6ABF7158809CF4F3C, 128)
        data = counter_mode.bits_of(bytes.fromhex("6bc1bee22e409f96e93d7e117393172aae2d8a571e"))
        with mock.patch("secrets.randbits", return_value=0xF0F1F2F3F4F5F6F7F8F9FAFBFCFDFEFF):
            message = counter_mode.encrypt(keystream, key, data)
        self.assertEqual(
            counter_mode.bytes_of(message.bits).hex(), "874d6191b620e3261bef6864990db6ce9806f66b79"
        )
        programs = [decryption(keystream, *block) for block in message.blocks(keystream)]
        self.assertEqual([bit for each in programs for bit in each.run(key, IN_THE_CLEAR)], data)

    def test_sums_use_up_levels(self):
        # Each pair of gates takes (a, b) to (a + b, a + 2b), so 80 of them multiply the noise by 2^55.
        gates = [(XOR, wire, wire + 1) for wire in range(80)]
        self.assertEqual(noise.depth_for(Keystream(2, 0, gates, [81])), 4)
