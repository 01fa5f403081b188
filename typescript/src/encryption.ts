import { bytesToNumberBE } from "@noble/curves/utils.js";
import { randomBytes } from "@noble/hashes/utils.js";
import type { Cipher, Value } from "./ciphers/cipher.ts";
import { cipherNamed } from "./ciphers/named.ts";
import { type Challenge, contextSignal } from "./circuit.ts";
import { counterEncrypt } from "./counter.ts";
import { checkCipherField, type Curve, SCALAR_MODULUS } from "./field.ts";
import { type Integer, toFieldElement } from "./integers.ts";
import { mimcHash } from "./mimc-hash.ts";
import { blockSignals, type CircuitInput, keySignals } from "./signals.ts";
import type { EncryptionStatement } from "./statements.ts";

/** What a commitment to a key is made from. */
export interface KeyOpening {
  /** The cipher that the key is for. */
  cipher: Cipher;
  /** The curve of the proofs, in whose field the commitment lies. */
  curve: Curve;
  /** The secret key. */
  key: Value;
  /** A secret from {@link randomSalt}. */
  keySalt: Integer;
}

/** What a commitment to a plaintext is made from. */
export interface PlaintextOpening {
  /** The cipher that the blocks are for. */
  cipher: Cipher;
  /** The curve of the proofs, in whose field the commitment lies. */
  curve: Curve;
  /** The secret blocks. */
  plaintext: readonly Value[];
  /** A secret from {@link randomSalt}. */
  plaintextSalt: Integer;
}

/** What {@link encryptVerifiably} takes. */
export interface EncryptionRequest extends KeyOpening, PlaintextOpening {
  /** The first counter. Never use a counter, nonce + i, twice under one key. */
  nonce: Value;
}

/** What {@link encryptVerifiably} returns. */
export interface EncryptionResult {
  /** Public: what the verifier is told. */
  statement: EncryptionStatement;
  /** Secret: what {@link prove} takes. */
  input: CircuitInput;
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
  return mimcHash(cipherNamed(`mimc5-${curve}`), inputs, { key: 256 * values.length + domain });
}

/** The commitment to a key that verifiable encryption outputs. */
export function commitToKey({ cipher, curve, key, keySalt }: KeyOpening): bigint {
  const signals = keySignals(cipher, key);
  return commit(checkCipherField(cipher, curve), KEY_DOMAIN, signals, keySalt);
}

/** The commitment to a plaintext that verifiable encryption outputs. */
export function commitToPlaintext({ cipher, curve, plaintext, plaintextSalt }: PlaintextOpening): bigint {
  const signals = plaintext.flatMap((block) => blockSignals(cipher, block));
  return commit(checkCipherField(cipher, curve), PLAINTEXT_DOMAIN, signals, plaintextSalt);
}

/**
 * Encrypts in counter mode, and commits to the key and the plaintext.
 *
 * @example
 * ```js
 * import { cipherNamed, commitToKey, counterDecrypt, encryptVerifiably, randomSalt } from "keyproof";
 *
 * const cipher = cipherNamed("mimc5-bn254");
 * const owner = { cipher, curve: "bn254", key: 1234n, keySalt: randomSalt() };
 * const published = commitToKey(owner);
 *
 * const request = { ...owner, nonce: 0n, plaintext: [7n, 8n], plaintextSalt: randomSalt() };
 * const { statement, input } = encryptVerifiably(request, "challenge 1");
 * console.log(statement.keyCommitment === published); // true
 * console.log(counterDecrypt(cipher, 1234n, statement.nonce, statement.ciphertext)); // [ 7n, 8n ]
 * ```
 */
export function encryptVerifiably(request: EncryptionRequest, challenge?: Challenge): EncryptionResult {
  const { cipher, curve, nonce, key, keySalt, plaintext, plaintextSalt } = request;
  return {
    statement: {
      kind: "encryption",
      cipher,
      curve,
      nonce,
      ciphertext: counterEncrypt(cipher, key, nonce, plaintext),
      keyCommitment: commitToKey(request),
      plaintextCommitment: commitToPlaintext(request),
    },
    input: {
      nonce: blockSignals(cipher, nonce),
      context: contextSignal({ kind: "encryption", cipher, blocks: plaintext.length }, challenge),
      key: keySignals(cipher, key),
      keySalt,
      plaintext: plaintext.map((block) => blockSignals(cipher, block)),
      plaintextSalt,
    },
  };
}
