import { bytesToNumberBE } from "@noble/curves/utils.js";
import { type Cipher, readBlock, type Value } from "./ciphers/cipher.ts";
import { type Challenge, type Circuit, context } from "./context.ts";
import { KeyproofError } from "./errors.ts";
import { checkMessage, chunksOf, mac, type MacMode } from "./modes.ts";
import { blockSignals, type CircuitInput, keySignals, toSignals } from "./signals.ts";

/** The prover knows a key that encrypts `plaintext` to `ciphertext`. */
export interface BlockStatement {
  kind: "block";
  cipher: Cipher;
  plaintext: Value;
  ciphertext: Value;
}

/** The prover knows a key under which `message` has `tag`. The mode is `prefixed` unless given. */
export interface MacStatement {
  kind: "mac";
  cipher: Cipher;
  mode?: MacMode;
  message: Uint8Array;
  tag: Value;
}

/** A claim about a key. The verifier gives every part of it: a part left to the prover unpins the key. */
export type Statement = BlockStatement | MacStatement;

/** The circuit that proves `statement`. */
export function circuitOf(statement: Statement): Circuit {
  const { kind, cipher } = statement;
  if (kind === "block") return { kind, cipher };
  if (kind !== "mac") throw new KeyproofError("a statement's kind is block or mac");
  const { mode = "prefixed", message } = statement;
  checkMessage(cipher, mode, message);
  return { kind, cipher, mode, bytes: message.length };
}

function messageSignals({ cipher, message }: MacStatement): bigint[] {
  return chunksOf(cipher, message).flatMap((chunk) =>
    toSignals(cipher, bytesToNumberBE(chunk), 8 * chunk.length),
  );
}

/** The statement's public signals in the circuit's order: outputs, public inputs, then the context. */
export function publicSignals(statement: Statement, challenge?: Challenge): bigint[] {
  const { cipher } = statement;
  const last = context(circuitOf(statement), challenge);
  if (statement.kind === "mac") {
    return [...blockSignals(cipher, statement.tag, "the tag"), ...messageSignals(statement), last];
  }
  const ciphertext = blockSignals(cipher, statement.ciphertext, "the ciphertext");
  return [...ciphertext, ...blockSignals(cipher, statement.plaintext, "the plaintext"), last];
}

/**
 * The input of the statement's circuit. It holds the key, so keep it secret.
 *
 * @throws KeyproofError if the key does not make the statement true.
 */
export function circuitInput(statement: Statement, key: Value, challenge?: Challenge): CircuitInput {
  const { cipher } = statement;
  const common = { context: context(circuitOf(statement), challenge), key: keySignals(cipher, key) };
  if (statement.kind === "mac") {
    if (mac(cipher, key, statement.message, statement.mode) !== readBlock(cipher, statement.tag, "the tag")) {
      throw new KeyproofError("wrong key: it does not give this message this tag");
    }
    return { message: messageSignals(statement), ...common };
  }
  if (
    cipher.encrypt(key, statement.plaintext) !== readBlock(cipher, statement.ciphertext, "the ciphertext")
  ) {
    throw new KeyproofError("wrong key: it does not encrypt this plaintext to this ciphertext");
  }
  return { plaintext: blockSignals(cipher, statement.plaintext), ...common };
}
