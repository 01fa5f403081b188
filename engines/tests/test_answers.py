"""Every engine against answers from outside."""

import hashlib
import random

from .support import AND_XOR, Case, vectors

ED25519_ORDER = 2**252 + 27742317777372353535851937790883648493


class Answers(Case):
    def check_vector(self, command, cipher, options=""):
        vector = vectors(cipher)[-1]
        key = f"--key {self.write('key', vector['key'])}" if "key" in vector else ""
        block = vector.get("plaintext") or vector["input"]
        result = self.call_json(f"{command} --cipher {cipher} {key} {options} {block}")
        self.assertEqual(result["ciphertext"], vector.get("ciphertext") or vector["output"])
        return result


class Garbled(Answers):
    def test_one_party_has_the_key(self):
        result = self.check_vector("garbled --local", "lowmc-129-129-43-4")
        # Four rows of a garbled table hold a 16-byte label each, for 3 ANDs in each of 4 x 43 S-boxes.
        self.assertGreater(result["bytes"], 4 * 16 * 3 * 4 * 43)
        self.assertGreater(result["seconds"], 0)

    def test_a_permutation_has_no_key(self):
        self.check_vector("garbled --local", "ascon-p6")

    def test_three_parties_have_shares_and_a_batch(self):
        options = f"--circuit {self.write('circuit', AND_XOR)}"
        self.call(f"split {options} --key {self.write('key', '2')} -o share")
        shares = "--key share.3 --key share.1 --key share.2"
        self.assertEqual(
            self.call(f"garbled {options} {shares} --local 0 1 2 3"), ["0,2", "0,3", "2,0", "2,1"]
        )


class Shared(Answers):
    def test_a_layer_of_ands_is_a_round(self):
        # The other rounds are for setting up, the key, the block and the output.
        rounds = self.check_vector("shared --local", "lowmc-129-129-43-4")["rounds"]
        self.assertIn(rounds, range(4 + 2, 4 + 5))

    def test_aes_among_four(self):
        self.check_vector("shared --local", "aes-128", "--count 4")

    def test_mimc_by_both_protocols(self):
        for cipher, steps, products in [("mimc5-bn254", 110, 3), ("mimc7-bn254", 91, 4)]:
            basic = self.check_vector("shared --local", cipher, "--protocol basic")["rounds"]
            cube = self.check_vector("shared --local", cipher, "--protocol cube")["rounds"]
            self.assertIn(basic - products * steps, range(5))
            self.assertIn(cube - steps, range(11))

    def test_a_batch_takes_no_more_rounds(self):
        generator = random.Random(1)
        blocks = [str(generator.getrandbits(127)) for _ in range(20)]
        self.call("keygen --cipher mimc3-p128 -o key")
        options = f"--cipher mimc3-p128 --key key --blocks {self.write('blocks', chr(10).join(blocks))}"
        expected = self.call(f"clear {options}")
        for protocol, rounds in [("basic", 2 * 82 + 4), ("cube", 82 + 6)]:
            result = self.call_json(f"shared {options} --local --protocol {protocol} --count 5")
            self.assertEqual(result["ciphertexts"], expected)
            self.assertLessEqual(result["rounds"], rounds)


class Prfs(Answers):
    """Each in software and on MPyC."""

    def check(self, cipher, key, blocks, expected):
        self.write("key", ",".join(map(str, key)))
        for command in ("clear", "shared --local"):
            outputs = self.call(f"{command} --cipher {cipher} --key key {' '.join(map(str, blocks))}")
            self.assertEqual(outputs, list(map(str, expected)), command)

    def test_keyproofs_mimc_in_software(self):
        for cipher in ("mimc5-bls12-381", "mimc5-bn254", "mimc5-pallas", "mimc7-bn254"):
            self.check_vector("clear", cipher)

    def test_cubing_mimc(self):
        # The instance is ours. These are from the paper's formula in JavaScript, with js-sha3's Keccak.
        self.check("mimc3-p128", [1], [2], [3105810005897044283133378451040255039])
        self.check("mimc3-p128-73", [1], [2], [73933950073685830662257606864459201995])

    def test_legendre_bits_are_ethereums(self):
        for vector in vectors("legendre-ethereum"):
            bits = f"{int(vector['bits'], 16):0256b}"
            self.check(f"legendre-bit-{vector['p']}", [vector["key"]], range(256), bits)

    def test_a_legendre_element_is_made_of_ethereums_bits(self):
        vector = vectors("legendre-ethereum")[1]
        p, key, bits = int(vector["p"]), int(vector["key"]), f"{int(vector['bits'], 16):0256b}"
        expected = [int(bits[x : x + 64][::-1], 2) % p for x in (0, 100)]
        self.check(f"legendre-field-{p}", range(key, key + 64), [0, 100], expected)

    def test_legendre_on_a_square_its_negative_and_zero(self):
        # The prime is 3 modulo 4, so -1 is no square. At zero the paper's formula gives one half.
        p = 2**256 - 189
        self.check("legendre-bit", [p - 10], [19, 1, 10], [1, 0, (p + 1) // 2])

    def test_naor_reingold_reaches_rfc_8032s_public_key(self):
        seed = bytes.fromhex("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60")
        scalar = int.from_bytes(hashlib.sha512(seed).digest()[:32], "little") & (2**254 - 8) | 2**254
        generator = random.Random(2)
        block, factors = generator.getrandbits(128), [generator.randrange(ED25519_ORDER) for _ in range(128)]
        for i, factor in enumerate(factors):
            scalar = scalar * pow(factor, -(block >> i & 1), ED25519_ORDER) % ED25519_ORDER
        public = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"
        self.check("naor-reingold", [scalar, *factors], [f"{block:x}"], [public])


class Circuits(Answers):
    def check(self, circuit, arguments, expected):
        self.write("circuit", circuit)
        for command in ("clear", "garbled --local", "shared --local"):
            self.assertEqual(self.call(f"{command} --circuit circuit {arguments}"), expected, command)

    def test_constants_copies_and_no_and(self):
        # From the low bit: 0, 1, the block, the block again, and NOT key.
        gates = "1 1 0 2 EQ\n1 1 1 3 EQ\n1 1 1 4 EQW\n1 1 1 5 EQW\n1 1 0 6 INV\n"
        self.check(f"5 7\n2 1 1\n1 5\n\n{gates}", f"--key {self.write('key', '0')} 0 1", ["12", "1e"])

    def test_the_key_is_second_and_high_bits_come_first(self):
        # The output is the first wire of input 0, AND the second wire of input 1.
        arguments = f"--key-input 1 --msb-first --key {self.write('key', '1')} 1 2"
        self.check("1 5\n2 2 2\n1 1\n\n2 1 0 3 4 AND\n", arguments, ["0", "1"])
