import { cmac } from "@noble/ciphers/aes.js";
import { bytesToNumberBE, numberToBytesBE } from "@noble/curves/utils.js";
import { checkCipher, type Cipher, combine, readKey, type Value } from "./ciphers/cipher.ts";
import { KeyproofError, quoted } from "./errors.ts";
import { range } from "./integers.ts";
import { checkedOptions } from "./options.ts";

/**
 * `prefixed` is CBC-MAC after one block that holds the message's length in bytes. `cbc-mac` is safe
 * only if every message under a key has the same length. `cmac` is AES-CMAC.
 */
export type MacMode = "prefixed" | "cbc-mac" | "cmac";

/** What {@link mac} may be told. */
export interface MacOptions {
  /** `prefixed` unless given. */
  mode?: MacMode;
}

const FIELD_CHUNK_BYTES = 31;

/** How many bytes of a message go into one block. */
export function chunkBytes(cipher: Cipher): number {
  checkCipher(cipher);
  if (cipher.blockBits < 8) throw new KeyproofError(`a block of ${cipher.name} is too small to hold a byte`);
  return cipher.modulus ? FIELD_CHUNK_BYTES : Math.floor(cipher.blockBits / 8);
}

function checkBytes(message: Uint8Array): void {
  if (!(message instanceof Uint8Array)) throw new KeyproofError("the message must be a Uint8Array");
}

/** The message in chunks, of which the last may be short. */
export function chunksOf(cipher: Cipher, message: Uint8Array): Uint8Array[] {
  checkBytes(message);
  const size = chunkBytes(cipher);
  return range(Math.ceil(message.length / size)).map((index) =>
    message.subarray(index * size, (index + 1) * size),
  );
}

/** Throws unless `mode` can authenticate a message of `length` bytes with `cipher`. */
export function checkMac(cipher: Cipher, mode: MacMode, length: number): void {
  const size = chunkBytes(cipher);
  if (!Number.isSafeInteger(length) || length < 0)
    throw new KeyproofError("a message's length is a whole number");
  switch (mode) {
    case "prefixed":
      if (length >= 2 ** cipher.blockBits)
        throw new KeyproofError("the message's length does not fit in a block");
      return;
    case "cbc-mac":
      if (length > 0 && length % size === 0) return;
      throw new KeyproofError(`cbc-mac takes one or more whole chunks of ${size} bytes, not ${length} bytes`);
    case "cmac":
      if (cipher.name.startsWith("aes-")) return;
      throw new KeyproofError(`cmac needs AES, not ${cipher.name}`);
    default:
      throw new KeyproofError(`unknown mode ${quoted(mode)}: use prefixed, cbc-mac or cmac`);
  }
}

export function checkMessage(cipher: Cipher, mode: MacMode, message: Uint8Array): void {
  checkBytes(message);
  checkMac(cipher, mode, message.length);
}

/**
 * The tag of `message`, as a block.
 *
 * @example
 * ```js
 * import { cipherNamed, mac } from "keyproof";
 *
 * const key = "2b7e151628aed2a6abf7158809cf4f3c";
 * const tag = mac(cipherNamed("aes-128"), key, new Uint8Array(), { mode: "cmac" });
 * console.log(tag.toString(16)); // bb1d6929e95937287fa37d129b756746
 * ```
 */
export function mac(cipher: Cipher, key: Value, message: Uint8Array, options: MacOptions = {}): bigint {
  const { mode = "prefixed" } = checkedOptions(options, "mode");
  checkMessage(cipher, mode, message);
  const secret = readKey(cipher, key);
  if (mode === "cmac") {
    const keyBytes = numberToBytesBE(secret, cipher.keyBits / 8);
    const tag = cmac(message, keyBytes);
    keyBytes.fill(0);
    return bytesToNumberBE(tag);
  }
  const blocks = chunksOf(cipher, message).map(
    (chunk) => bytesToNumberBE(chunk) << BigInt(8 * (chunkBytes(cipher) - chunk.length)),
  );
  if (mode === "prefixed") blocks.unshift(BigInt(message.length));
  return blocks.reduce((state, block) => cipher.encrypt(secret, combine(cipher, state, block)), 0n);
}
