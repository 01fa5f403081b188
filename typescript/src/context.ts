import { bytesToNumberBE, numberToBytesBE } from "@noble/curves/utils.js";
import { keccak_256 } from "@noble/hashes/sha3.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Cipher } from "./ciphers/cipher.ts";
import { KeyproofError, quoted } from "./errors.ts";
import { checkMac, type MacMode } from "./modes.ts";

/** What fixes a circuit: everything about a statement but its values. */
export type Circuit =
  | { kind: "block"; cipher: Cipher }
  | { kind: "mac"; cipher: Cipher; mode: MacMode; bytes: number }
  | { kind: "encryption"; cipher: Cipher; blocks: number };

/** What the verifier asks a proof to be bound to. Text stands for its UTF-8 bytes, even if it starts with `0x`. */
export type Challenge = Uint8Array | string;

const CIRCUIT_VERSION = "1";
const CONTEXT_BYTES = 31;

/** The parameters that follow the cipher, once they are found to be in range. */
export function circuitParameters(circuit: Circuit): (string | number)[] {
  switch (circuit.kind) {
    case "block":
      return [];
    case "mac":
      checkMac(circuit.cipher, circuit.mode, circuit.bytes);
      return [circuit.mode, circuit.bytes];
    case "encryption":
      if (Number.isSafeInteger(circuit.blocks) && circuit.blocks > 0) return [circuit.blocks];
      throw new KeyproofError("verifiable encryption takes one or more blocks");
    default:
      throw new KeyproofError(
        `unknown statement ${quoted((circuit as Circuit).kind)}: use block, mac or encryption`,
      );
  }
}

/** The digest d that names a circuit, which a contract holds as a constant. */
export function statementDigest(circuit: Circuit): Uint8Array {
  const fields = [
    "keyproof",
    circuit.kind,
    CIRCUIT_VERSION,
    circuit.cipher.name,
    ...circuitParameters(circuit),
  ];
  const encoded = fields.map((field) => utf8ToBytes(String(field)));
  return keccak_256(concatBytes(...encoded.flatMap((field) => [numberToBytesBE(field.length, 4), field])));
}

/** The last public signal of every statement: the first 31 bytes of Keccak-256(d, challenge). */
export function context(circuit: Circuit, challenge: Challenge = ""): bigint {
  const bytes = typeof challenge === "string" ? utf8ToBytes(challenge) : challenge;
  return bytesToNumberBE(keccak_256(concatBytes(statementDigest(circuit), bytes)).subarray(0, CONTEXT_BYTES));
}
