"""BFV with plaintext modulus 2, in which XOR is a sum and AND a product. That modulus has no slots."""

import openfhe

from ..circuit import AND, NOT, XOR
from .program import ZERO
from .scheme import Ciphertext, Operations
from .stored import Reader, Writer

_BINARY = openfhe.BINARY


class Levelled:
    def generate(self, depth: int, secret: Writer, server: Writer) -> None:
        parameters = openfhe.CCParamsBFVRNS()
        parameters.SetSecurityLevel(openfhe.HEStd_128_classic)
        parameters.SetPlaintextModulus(2)
        parameters.SetMultiplicativeDepth(depth)
        self._context = openfhe.GenCryptoContext(parameters)
        for feature in (openfhe.PKE, openfhe.KEYSWITCH, openfhe.LEVELEDSHE):
            self._context.Enable(feature)
        self._key = self._context.KeyGen().secretKey
        self._context.EvalMultKeyGen(self._key)

        for file in (secret, server):
            file.put("context", openfhe.Serialize(self._context, _BINARY))
        secret.put("secret-key", openfhe.Serialize(self._key, _BINARY))
        server.put("evaluation-key", openfhe.SerializeEvalMultKeyString(_BINARY, self._key.GetKeyTag()))

    def load_secret(self, file: Reader) -> None:
        self._context = openfhe.DeserializeCryptoContextString(file.get("context"), _BINARY)
        self._key = openfhe.DeserializePrivateKeyString(file.get("secret-key"), _BINARY)

    def load_server(self, file: Reader, key_bits: int) -> tuple[list[Ciphertext], Operations]:
        context = openfhe.DeserializeCryptoContextString(file.get("context"), _BINARY)
        openfhe.DeserializeEvalMultKeyString(file.get("evaluation-key"), _BINARY)
        one = context.MakeCoefPackedPlaintext([1])
        # OpenFHE copies a ciphertext that it has loaded ten times more slowly than one that it has made,
        # and a sum takes after its first term. So each is added to an exact zero, made with a spare key.
        made = context.Encrypt(context.KeyGen().secretKey, one)
        zero, key = context.EvalSub(made, made), []
        for place in range(key_bits):
            bit = self.from_bytes(file.get(f"key/{place}"))
            zero.SetKeyTag(bit.GetKeyTag())
            key.append(context.EvalAdd(zero, bit))
        return key, {
            XOR: context.EvalAdd,
            AND: context.EvalMult,
            NOT: lambda a, _: context.EvalAdd(a, one),
            ZERO: lambda a, _: context.EvalSub(a, a),
        }

    def encrypt(self, bit: int) -> Ciphertext:
        return self._context.Encrypt(self._key, self._context.MakeCoefPackedPlaintext([bit]))

    def decrypt(self, ciphertext: Ciphertext) -> int | None:
        # A bit is a constant polynomial. A wrong key or too much noise sets other coefficients too.
        bit, *rest = self._context.Decrypt(self._key, ciphertext).GetCoefPackedValue()
        return None if any(rest) else int(bit) & 1

    def to_bytes(self, ciphertext: Ciphertext) -> bytes:
        return bytes(openfhe.Serialize(ciphertext, _BINARY))

    def from_bytes(self, content: bytes) -> Ciphertext:
        return openfhe.DeserializeCiphertextString(content, _BINARY)
