import { bytesToNumberBE, numberToBytesBE } from "@noble/curves/utils.js";
import { keccak_256 } from "@noble/hashes/sha3.js";
import { bytesToHex, concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { checkCipher, type Cipher } from "./ciphers/cipher.ts";
import { KeyproofError, quoted } from "./errors.ts";
import type { Hex } from "./integers.ts";
import { checkMac, type MacMode } from "./mac.ts";

/** The circuit of a {@link BlockStatement}. */
export interface BlockCircuit {
  /** The kind of statement. */
  kind: "block";
  /** The cipher that it computes. */
  cipher: Cipher;
}

/** The circuit of a {@link MacStatement}. */
export interface MacCircuit {
  /** The kind of statement. */
  kind: "mac";
  /** The cipher that it computes. */
  cipher: Cipher;
  /** `prefixed` unless given. */
  mode?: MacMode;
  /** The message's length. */
  bytes: number;
}

/** The circuit of an {@link EncryptionStatement}. */
export interface EncryptionCircuit {
  /** The kind of statement. */
  kind: "encryption";
  /** The cipher that it computes. */
  cipher: Cipher;
  /** The plaintext's length. */
  blocks: number;
}

/** What fixes a circuit: everything about a statement but its values. More kinds may be added. */
export type Circuit = BlockCircuit | MacCircuit | EncryptionCircuit;

/** What the verifier asks a proof to be bound to. Text stands for its UTF-8 bytes, even if it starts with `0x`. */
export type Challenge = Uint8Array | string;

/**
 * The version of the statements' circuits, which every context binds. The constraints of a version
 * never change, so its setups and contracts stay good.
 */
export const CIRCUIT_VERSION: number = 1;

const CONTEXT_BYTES = 31;

/** The parameters that follow the cipher, once they are found to be in range. */
export function circuitParameters(circuit: Circuit): (string | number)[] {
  checkCipher(circuit.cipher);
  switch (circuit.kind) {
    case "block":
      return [];
    case "mac": {
      const { cipher, mode = "prefixed", bytes } = circuit;
      checkMac(cipher, mode, bytes);
      return [mode, bytes];
    }
    case "encryption":
      if (Number.isSafeInteger(circuit.blocks) && circuit.blocks > 0) return [circuit.blocks];
      throw new KeyproofError("verifiable encryption takes one or more blocks");
    default:
      throw new KeyproofError(
        `unknown statement ${quoted((circuit as Circuit).kind)}: use block, mac or encryption`,
      );
  }
}

function digestBytes(circuit: Circuit): Uint8Array {
  const parameters = circuitParameters(circuit);
  const fields = ["keyproof", circuit.kind, CIRCUIT_VERSION, circuit.cipher.name, ...parameters];
  const encoded = fields.map((field) => utf8ToBytes(String(field)));
  return keccak_256(concatBytes(...encoded.flatMap((field) => [numberToBytesBE(field.length, 4), field])));
}

/**
 * The digest d of a statement's kind, circuit version, cipher, mode and length, but not of its
 * values. A contract holds it as a `bytes32`, to compute contexts with.
 */
export function statementDigest(circuit: Circuit): Hex {
  return `0x${bytesToHex(digestBytes(circuit))}`;
}

/** The context, which is every statement's last public signal: the first 31 bytes of Keccak-256(d, challenge). */
export function contextSignal(circuit: Circuit, challenge: Challenge = ""): bigint {
  const bytes = typeof challenge === "string" ? utf8ToBytes(challenge) : challenge;
  if (!(bytes instanceof Uint8Array)) throw new KeyproofError("the challenge must be text or a Uint8Array");
  return bytesToNumberBE(keccak_256(concatBytes(digestBytes(circuit), bytes)).subarray(0, CONTEXT_BYTES));
}
