"""Files as people save them, and mistakes."""

import codecs

from .support import AND_XOR, Case

# FIPS 197, appendix C.1.
KEY = "000102030405060708090a0b0c0d0e0f"
BLOCK = "00112233445566778899aabbccddeeff"
CIPHERTEXT = "69c4e0d86a7b0430d8cdb78070b4c55a"
MIMC = "--cipher mimc3-p128"


class Input(Case):
    def test_keys_as_they_are_saved(self):
        stored = f"keyproof-key 1\r\ncipher: aes-128\r\nkey: {KEY}\r\n"
        for content in (
            codecs.BOM_UTF8 + stored.encode(),
            f"\r\n 0x{KEY.upper()} \r\n\r\n".encode("utf-16"),
            bytes.fromhex(KEY).hex(":"),
        ):
            self.write("key", content)
            self.assertEqual(self.call(f"clear --cipher AES-128 --key key {BLOCK.upper()}"), [CIPHERTEXT])

    def test_a_key_on_standard_input(self):
        line = f"shared --circuit {self.write('circuit', AND_XOR)} --key - --local 3"
        self.assertEqual(self.call(line, stdin="2\n"), ["2,1"])

    def test_a_share_in_the_stored_format(self):
        for index, value in [(1, "1"), (2, "3")]:
            fields = f"cipher: circuit\nshare: {index}/2\nsplit: 0123456789abcdef\nvalue: {value}\n"
            self.write(f"share.{index}", f"keyproof-share 1\n{fields}")
        line = f"garbled --circuit {self.write('circuit', AND_XOR)} --key share.1 --key share.2 --local 3"
        self.assertEqual(self.call(line), ["2,1"])

    def test_no_error_repeats_a_key(self):
        for line, reason in [
            (f"clear {MIMC} --key {KEY} 1", "never the key itself"),
            (f"clear {MIMC} --key {self.write('key', KEY + 'g')} 1", "neither a decimal number nor hex"),
            (f"clear {MIMC} --secret={KEY} 1", "unknown option --secret"),
        ]:
            self.assertNotIn(KEY, self.refuses(line, reason))

    def test_shares_must_be_complete_and_belong_together(self):
        self.call(f"keygen {MIMC} -o key")
        self.call(f"split {MIMC} --key key -o a")
        self.call(f"split {MIMC} --key key -o b")
        self.refuses(f"shared {MIMC} --key a.1 --key a.2 --local 1", "they hold 1/3, 2/3")
        self.refuses(f"shared {MIMC} --key a.1 --key a.2 --key a.2 --local 1", "they hold 1/3, 2/3, 2/3")
        self.refuses(f"shared {MIMC} --key a.1 --key a.2 --key b.3 --local 1", "different splits")
        self.refuses(f"clear {MIMC} --key a.1 1", "needs the whole key")

    def test_secrets_are_private_and_never_replaced(self):
        for line, name in [(f"keygen {MIMC} -o key", "key"), ("identity -o me", "me.identity")]:
            self.call(line)
            before = (self.folder / name).read_bytes()
            self.refuses(line, "already exists")
            self.assertEqual((self.folder / name).read_bytes(), before)
            self.assertEqual((self.folder / name).stat().st_mode & 0o077, 0)

    def test_mistakes(self):
        self.call(f"keygen {MIMC} -o key")
        self.write("many", "1\n" * 4097)
        self.write("batch", "1\n" * 257)
        for line, reason in [
            (f"shared {MIMC} --key key --local", "give a block"),
            (f"shared {MIMC} --local 1", "no party gave --key"),
            (f"shared {MIMC} --key key --local --count 2 1", "needs 3 to 9 parties"),
            (f"shared {MIMC} --key key --local {2**128 - 173}", "not below the field's prime"),
            (f"shared {MIMC} --key key --local --blocks many", "the limit is 4,096"),
            ("shared --cipher legendre-field --local --blocks batch", "the limit here is 256"),
            ("shared --cipher legendre-bit --key key --local 1", "a key for another cipher"),
            (f"shared --cipher legendre-bit-{2**64 + 1} --local 1", "needs a prime"),
            ("shared --cipher nonesuch --local 1", "nonesuch"),
            (f"garbled {MIMC} --key key --local 1", "has no Boolean circuit"),
            (f"garbled --circuit {self.write('bad', AND_XOR[:-9])} --local 1", "bad"),
        ]:
            with self.subTest(line):
                self.refuses(line, reason)
