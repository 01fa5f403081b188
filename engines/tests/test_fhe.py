"""Transciphering on OpenFHE, with its real parameters."""

import json
import stat
import zipfile

from .support import Case, vectors

TOY = "lowmc-64-16-2-2"
"""Not secure, but quick."""

# Two bits of key plus two bits of block, and then a constant 1.
ADDER = """\
8 12
2 2 2
2 3 1

2 1 0 2 4 AND
2 1 1 3 5 XOR
2 1 1 3 6 AND
2 1 4 5 7 AND
2 1 0 2 8 XOR
2 1 4 5 9 XOR
2 1 6 7 10 XOR
1 1 1 11 EQ
"""


class Answers(Case):
    def test_lowmc_on_bfv(self):
        vector = vectors("lowmc-129-129-43-4")[-1]
        key = self.write("key", vector["key"])
        result = self.call_json(f"fhe --cipher lowmc-129-129-43-4 --key {key} --local {vector['plaintext']}")
        self.assertEqual(result["ciphertext"], vector["ciphertext"])
        # Each bit of the key and of the result is two polynomials, of 2^13 coefficients or more.
        self.assertGreater(result["bytes"], 2 * 129 * 2 * 8 << 13)
        self.assertGreater(result["seconds"], 0)

    def test_an_adder_on_each_scheme(self):
        task = f"fhe --circuit {self.write('adder', ADDER)} --key {self.write('key', '3')} --local 0 1 2 3"
        for scheme in ("", "--scheme levelled"):
            self.assertEqual(self.call(f"{task} {scheme}"), ["3,1", "4,1", "5,1", "6,1"])

    def test_a_circuit_without_a_key(self):
        circuit = self.write("and", "1 3\n1 2\n1 1\n\n2 1 0 1 2 AND\n")
        self.assertEqual(self.call(f"fhe --circuit {circuit} --scheme levelled --local 3"), ["1"])
        self.refuses(f"fhe setup --circuit {circuit} --secret secret -o server", "needs a cipher with a key")


class Steps(Case):
    DATA = b"Two blocks\xff"

    def setUp(self):
        super().setUp()
        self.write("key", "\ufeffBE EF\r\n")
        self.write("data", self.DATA)
        self.call(f"fhe setup --cipher {TOY} --key key --secret secret -o server")
        self.call("fhe encrypt data --secret secret -o ctr")

    def read(self, name):
        return (self.folder / name).read_bytes()

    def members(self, name):
        with zipfile.ZipFile(self.folder / name) as archive:
            return {member: archive.read(member) for member in archive.namelist()}

    def altered(self, name, members=(), **about):
        """A copy with good CRCs."""
        content = self.members(name) | dict(members)
        content["about.json"] = json.dumps(json.loads(content["about.json"]) | about)
        with zipfile.ZipFile(self.folder / "altered", "w") as archive:
            for member, value in content.items():
                archive.writestr(member, value)
        return "altered"

    def test_data_comes_back_through_a_server_that_has_no_secret(self):
        secret = self.members("secret")
        for name in ("server", "ctr"):
            for hidden in (secret["key"], secret["secret-key"][-200:], self.DATA[:8]):
                self.assertNotIn(hidden, self.read(name))
        estimate = self.call_json("fhe transcipher ctr --server-key server --estimate")
        self.assertGreater(estimate["estimated_seconds"], 0)
        self.assertNotIn("seconds", estimate)
        self.call("fhe transcipher ctr --server-key server -o result")
        self.assertAlmostEqual(len(self.read("result")) / estimate["result_bytes"], 1, 1)
        self.call("fhe decrypt result --secret secret -o copy")
        self.assertEqual(self.read("copy"), self.DATA)
        for name in ("secret", "copy"):
            self.assertEqual(stat.S_IMODE((self.folder / name).stat().st_mode), 0o600)

        self.call(f"fhe setup --cipher {TOY} --key key --secret secret2 -o server2")
        self.refuses("fhe decrypt result --secret secret2 -o out", "different runs")
        self.refuses("fhe transcipher ctr --server-key server2 -o out", "different runs")
        forged = self.altered("secret", {"secret-key": self.members("secret2")["secret-key"]})
        self.refuses(f"fhe decrypt result --secret {forged} -o out", "does not decrypt")
        self.assertFalse((self.folder / "out").exists())

    def test_each_encryption_warns_of_a_weak_cipher(self):
        command = self.start("fhe encrypt data --secret secret -o again")
        self.assertIn(f"warning: {TOY} has too few rounds", command.communicate()[1])
        self.assertEqual(command.returncode, 0)

    def test_each_encryption_has_a_new_nonce(self):
        self.call("fhe encrypt data --secret secret -o again")
        first, second = self.members("ctr"), self.members("again")
        self.assertNotEqual(*(json.loads(each["about.json"])["nonce"] for each in (first, second)))
        self.assertNotEqual(first["ciphertext"], second["ciphertext"])
        self.refuses("fhe setup --cipher lowmc-32-16-2-2 --key key --secret s -o o", "nonces would repeat")

    def test_mixed_up_and_damaged_files(self):
        def refuses_key(name, reason):
            self.refuses(f"fhe transcipher ctr --server-key {name} -o out", reason)

        refuses_key("secret", "holds a client's secret")
        refuses_key("data", "is not a server's key")
        refuses_key("absent", "cannot read absent")
        server = bytearray(self.read("server"))
        refuses_key(self.write("short", bytes(server[:-100])), "cut short")
        server[len(server) // 2] ^= 1
        refuses_key(self.write("flipped", bytes(server)), "flipped is damaged")
        refuses_key(self.altered("server", version=2), "needs a later keyproof")
        refuses_key(self.altered("server", key_bits=15), "altered is damaged")
        refuses_key(self.altered("server", {"key/0": b"rubbish"}), "OpenFHE stopped")
        self.refuses("fhe decrypt ctr --secret secret -o out", "holds data in counter mode")
        self.assertEqual([path for path in self.folder.iterdir() if path.name[0] in ".o"], [])

    def test_nothing_is_lost_and_limits_are_kept(self):
        secret = self.read("secret")
        self.refuses(f"fhe setup --cipher {TOY} --key key --secret secret -o other", "already exists")
        self.refuses("fhe encrypt data --secret secret -o data --force", "an input too")
        self.refuses("fhe transcipher ctr --server-key server -o secret --force", "never replaced")
        self.assertEqual(self.read("secret"), secret)
        self.call("keygen --cipher aes-128 -o aes.key")
        self.refuses("fhe encrypt data --secret secret -o aes.key --force", "never replaced")
        self.refuses(f"fhe encrypt {self.write('long', bytes(65537))} --secret secret -o out", "the limit")
        self.refuses(f"fhe --cipher {TOY} --key key --spare-depth 36 --local 0", "use --scheme gates")
