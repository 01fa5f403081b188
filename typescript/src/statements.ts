import { type Cipher, readBlock, type Value } from "./ciphers/cipher.ts";
import { type Challenge, type Circuit, contextSignal } from "./circuit.ts";
import { KeyproofError } from "./errors.ts";
import { checkCipherField, type Curve, SCALAR_MODULUS } from "./field.ts";
import { type Integer, toFieldElement } from "./integers.ts";
import { checkMessage, mac, type MacMode } from "./mac.ts";
import { blockSignals, type CircuitInput, keySignals, messageSignals, packBlock } from "./signals.ts";

/** The prover knows a key that encrypts `plaintext` to `ciphertext`. */
export interface BlockStatement {
  /** The kind of statement. */
  kind: "block";
  /** The cipher that the key is for. */
  cipher: Cipher;
  /** One block. */
  plaintext: Value;
  /** Its encryption. */
  ciphertext: Value;
}

/** The prover knows a key under which `message` has `tag`. */
export interface MacStatement {
  /** The kind of statement. */
  kind: "mac";
  /** The cipher that the key is for. */
  cipher: Cipher;
  /** `prefixed` unless given. */
  mode?: MacMode;
  /** Public bytes, whose number is fixed by the circuit. */
  message: Uint8Array;
  /** One block. */
  tag: Value;
}

/** `ciphertext` is the committed plaintext in counter mode from `nonce`, under the committed key. */
export interface EncryptionStatement {
  /** The kind of statement. */
  kind: "encryption";
  /** The cipher that the key is for. */
  cipher: Cipher;
  /** The curve of the proof, in whose field the commitments lie. */
  curve: Curve;
  /** The first counter. */
  nonce: Value;
  /** Blocks, whose number is fixed by the circuit. */
  ciphertext: readonly Value[];
  /** From {@link commitToKey}. The verifier must hold it beforehand, or any key will do. */
  keyCommitment: Integer;
  /** From {@link commitToPlaintext}. */
  plaintextCommitment: Integer;
}

/** A statement whose only secret is the key. */
export type KeyStatement = BlockStatement | MacStatement;

/**
 * What a proof shows. The verifier gives every part of it: a part left to the prover unpins the
 * key. More kinds may be added.
 */
export type Statement = KeyStatement | EncryptionStatement;

/** The circuit that proves `statement`. */
export function circuitOf(statement: Statement): Circuit {
  const { kind, cipher } = statement;
  switch (kind) {
    case "block":
      return { kind, cipher };
    case "mac": {
      const { mode = "prefixed", message } = statement;
      checkMessage(cipher, mode, message);
      return { kind, cipher, mode, bytes: message.length };
    }
    case "encryption":
      if (!Array.isArray(statement.ciphertext))
        throw new KeyproofError("the ciphertext must be a list of blocks");
      return { kind, cipher, blocks: statement.ciphertext.length };
    default:
      throw new KeyproofError("a statement's kind is block, mac or encryption");
  }
}

function statedSignals(statement: Statement): bigint[] {
  const { cipher } = statement;
  switch (statement.kind) {
    case "block":
      return [
        ...packBlock(cipher, statement.ciphertext, "the ciphertext"),
        ...packBlock(cipher, statement.plaintext, "the plaintext"),
      ];
    case "mac":
      return [...packBlock(cipher, statement.tag, "the tag"), ...messageSignals(cipher, statement.message)];
    case "encryption": {
      const modulus = SCALAR_MODULUS[checkCipherField(cipher, statement.curve)];
      return [
        ...statement.ciphertext.flatMap((block, index) => packBlock(cipher, block, `block ${index}`)),
        toFieldElement(statement.keyCommitment, modulus, "the key's commitment"),
        toFieldElement(statement.plaintextCommitment, modulus, "the plaintext's commitment"),
        ...packBlock(cipher, statement.nonce, "the nonce"),
      ];
    }
  }
}

/**
 * What to give {@link verify}: the statement's outputs, its public inputs, then the context.
 *
 * @example
 * ```js
 * import { cipherNamed, publicSignals } from "keyproof";
 *
 * const statement = { kind: "block", cipher: cipherNamed("aes-128"), plaintext: 1n, ciphertext: 2n };
 * const [ciphertext, plaintext, context] = publicSignals(statement, "challenge 1");
 * console.log(ciphertext, plaintext); // 2n 1n
 * ```
 */
export function publicSignals(statement: Statement, challenge?: Challenge): bigint[] {
  const context = contextSignal(circuitOf(statement), challenge);
  return [...statedSignals(statement), context];
}

/**
 * What to give {@link prove}. It holds the key, so keep it secret. The input of verifiable
 * encryption comes from {@link encryptVerifiably} instead.
 *
 * @throws KeyproofError if the key does not make the statement true.
 */
export function circuitInput(statement: KeyStatement, key: Value, challenge?: Challenge): CircuitInput {
  const { cipher } = statement;
  const common = { context: contextSignal(circuitOf(statement), challenge), key: keySignals(cipher, key) };
  switch (statement.kind) {
    case "block": {
      const { plaintext, ciphertext } = statement;
      if (cipher.encrypt(key, plaintext) !== readBlock(cipher, ciphertext, "the ciphertext")) {
        throw new KeyproofError("wrong key: it does not encrypt this plaintext to this ciphertext");
      }
      return { plaintext: blockSignals(cipher, plaintext), ...common };
    }
    case "mac": {
      const { message, mode, tag } = statement;
      if (mac(cipher, key, message, { mode }) !== readBlock(cipher, tag, "the tag")) {
        throw new KeyproofError("wrong key: it does not give this message this tag");
      }
      return { message: messageSignals(cipher, message), ...common };
    }
    default:
      throw new KeyproofError("the input of an encryption statement comes from encryptVerifiably");
  }
}
