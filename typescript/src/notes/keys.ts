/** Keys and addresses, as text that names its kind and has a checksum, since a slip would lose money. */

import { keccak_256 } from "@noble/hashes/sha3.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { randomSalt } from "../encryption.ts";
import { KeyproofError } from "../errors.ts";
import { encodeWord } from "../points.ts";
import { compress, primeOrderPoint, SCALAR_BITS } from "./envelope.ts";

const KINDS = {
  spending: { prefix: "kpspend1", words: 1, name: "a spending key" },
  viewing: { prefix: "kpview1", words: 1, name: "a viewing key" },
  address: { prefix: "kpnote1", words: 2, name: "a note address" },
};
const CHECKSUM_DIGITS = 8;

type Kind = keyof typeof KINDS;

export function encode(kind: Kind, words: readonly bigint[]): string {
  const text = KINDS[kind].prefix + words.map(encodeWord).join("");
  return text + bytesToHex(keccak_256(utf8ToBytes(text))).slice(0, CHECKSUM_DIGITS);
}

function decode(given: string, name: string, ...kinds: Kind[]): { kind: Kind; words: bigint[] } {
  const text = String(given).trim().toLowerCase();
  const kind = kinds.find((kind) => text.startsWith(KINDS[kind].prefix));
  if (!kind) {
    const wanted = kinds.map((kind) => `${KINDS[kind].name}, which starts with ${KINDS[kind].prefix}`);
    throw new KeyproofError(`${name} must be ${wanted.join(", or ")}`);
  }
  const { prefix, words: count } = KINDS[kind];
  const words = (text.slice(prefix.length).match(/[\da-f]{64}/g) ?? []).map((hex) => BigInt(`0x${hex}`));
  if (words.length !== count || encode(kind, words) !== text) {
    throw new KeyproofError(`${name} fails its checksum, so a character is wrong or missing`);
  }
  return { kind, words };
}

const viewingKeyOf = (spendingKey: bigint) => compress(1n, spendingKey);
const isScalar = (value: bigint) => value > 0n && value >> BigInt(SCALAR_BITS) === 0n;

/** A new random key, which finds and spends notes. Whoever learns it can take them. */
export function newSpendingKey(): string {
  // About one hash in 48 is small enough to be a scalar.
  for (;;) {
    const key = randomSalt();
    if (isScalar(viewingKeyOf(key))) return encode("spending", [key]);
  }
}

export function readWalletKey(text: string): { spendingKey?: bigint; viewingKey: bigint } {
  const { kind, words } = decode(text, "the key", "spending", "viewing");
  const [key] = words;
  const keys =
    kind === "spending" ? { spendingKey: key, viewingKey: viewingKeyOf(key) } : { viewingKey: key };
  if (!isScalar(keys.viewingKey)) throw new KeyproofError("the key does not come from newSpendingKey");
  return keys;
}

export function readNoteAddress(text: string, name: string): bigint[] {
  const { words } = decode(text, name, "address");
  if (!primeOrderPoint(words[0], words[1])) throw new KeyproofError(`${name} is not a point of prime order`);
  return words;
}
