import { bytesToNumberBE } from "@noble/curves/utils.js";
import { randomBytes } from "@noble/hashes/utils.js";
import type { Cipher, Value } from "./ciphers/cipher.ts";
import { mimcHash } from "./ciphers/mimc.ts";
import { cipherNamed } from "./ciphers/named.ts";
import { type Challenge, context } from "./context.ts";
import { checkCipherField, type Curve, SCALAR_MODULUS } from "./field.ts";
import { type Integer, toFieldElement } from "./integers.ts";
import { counterEncrypt } from "./modes.ts";
import { blockSignals, type CircuitInput, keySignals } from "./signals.ts";

/** `ciphertext` is the committed plaintext in counter mode from `nonce`, under the committed key. */
export interface EncryptionStatement {
  cipher: Cipher;
  curve: Curve;
  nonce: Value;
  ciphertext: readonly Value[];
  keyCommitment: Integer;
  plaintextCommitment: Integer;
}

/** What {@link encryptVerifiably} takes. Each salt is a secret from {@link randomSalt}. */
export interface EncryptionRequest {
  cipher: Cipher;
  curve: Curve;
  nonce: Value;
  key: Value;
  keySalt: Integer;
  plaintext: readonly Value[];
  plaintextSalt: Integer;
}

const KEY_DOMAIN = 1;
const PLAINTEXT_DOMAIN = 2;

/** A salt that hides a commitment's value on either curve. */
export function randomSalt(): bigint {
  return bytesToNumberBE(randomBytes(31));
}

/** The hash starts from the domain and the count, so that one commitment cannot be extended into another. */
function commit(curve: Curve, domain: number, values: bigint[], salt: Integer): bigint {
  const inputs = [toFieldElement(salt, SCALAR_MODULUS[curve], "the salt"), ...values];
  return mimcHash(cipherNamed(`mimc5-${curve}`), inputs, 256 * values.length + domain);
}

/** The commitment to a key that verifiable encryption outputs. */
export function commitToKey(cipher: Cipher, curve: Curve, key: Value, salt: Integer): bigint {
  return commit(checkCipherField(cipher, curve), KEY_DOMAIN, keySignals(cipher, key), salt);
}

/** The commitment to a plaintext that verifiable encryption outputs. */
export function commitToPlaintext(
  cipher: Cipher,
  curve: Curve,
  plaintext: readonly Value[],
  salt: Integer,
): bigint {
  const signals = plaintext.flatMap((block) => blockSignals(cipher, block));
  return commit(checkCipherField(cipher, curve), PLAINTEXT_DOMAIN, signals, salt);
}

/** Encrypts and commits. The `statement` is public; the circuit's `input` is secret. */
export function encryptVerifiably(
  request: EncryptionRequest,
  challenge?: Challenge,
): { statement: EncryptionStatement; input: CircuitInput } {
  const { cipher, curve, nonce, key, keySalt, plaintext, plaintextSalt } = request;
  return {
    statement: {
      cipher,
      curve,
      nonce,
      ciphertext: counterEncrypt(cipher, key, nonce, plaintext),
      keyCommitment: commitToKey(cipher, curve, key, keySalt),
      plaintextCommitment: commitToPlaintext(cipher, curve, plaintext, plaintextSalt),
    },
    input: {
      nonce: blockSignals(cipher, nonce),
      context: context({ kind: "encryption", cipher, blocks: plaintext.length }, challenge),
      key: keySignals(cipher, key),
      keySalt,
      plaintext: plaintext.map((block) => blockSignals(cipher, block)),
      plaintextSalt,
    },
  };
}

/** The public signals of verifiable encryption: ciphertext, both commitments, nonce, context. */
export function encryptionSignals(statement: EncryptionStatement, challenge?: Challenge): bigint[] {
  const { cipher, curve, ciphertext } = statement;
  const modulus = SCALAR_MODULUS[checkCipherField(cipher, curve)];
  return [
    ...ciphertext.flatMap((block, index) => blockSignals(cipher, block, `block ${index}`)),
    toFieldElement(statement.keyCommitment, modulus, "the key's commitment"),
    toFieldElement(statement.plaintextCommitment, modulus, "the plaintext's commitment"),
    ...blockSignals(cipher, statement.nonce, "the nonce"),
    context({ kind: "encryption", cipher, blocks: ciphertext.length }, challenge),
  ];
}
