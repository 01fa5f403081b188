import { cmac } from "@noble/ciphers/aes.js";
import { bytesToNumberBE, numberToBytesBE } from "@noble/curves/utils.js";
import { type Cipher, combine, readBlock, readKey, type Value } from "./ciphers/cipher.ts";
import { KeyproofError, quoted } from "./errors.ts";
import { mod } from "./field.ts";
import { range } from "./integers.ts";

/**
 * `prefixed` is CBC-MAC after one block that holds the message's length in bytes. `cbc-mac` is safe
 * only if every message under a key has the same length. `cmac` is AES-CMAC.
 */
export type MacMode = "prefixed" | "cbc-mac" | "cmac";

const FIELD_CHUNK_BYTES = 31;

/** How many bytes of a message go into one block. */
export function chunkBytes(cipher: Cipher): number {
  return cipher.modulus ? FIELD_CHUNK_BYTES : Math.floor(cipher.blockBits / 8);
}

/** The message in chunks, of which the last may be short. */
export function chunksOf(cipher: Cipher, message: Uint8Array): Uint8Array[] {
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
  if (size === 0) throw new KeyproofError(`a block of ${cipher.name} is too small to hold a byte`);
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
  if (!(message instanceof Uint8Array)) throw new KeyproofError("the message must be a Uint8Array");
  checkMac(cipher, mode, message.length);
}

/** The tag of `message`, as a block. */
export function mac(cipher: Cipher, key: Value, message: Uint8Array, mode: MacMode = "prefixed"): bigint {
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

function keystream(cipher: Cipher, key: Value, nonce: Value, index: number): bigint {
  const counter = readBlock(cipher, nonce, "the nonce") + BigInt(index);
  return cipher.encrypt(key, counter % (cipher.modulus ?? 1n << BigInt(cipher.blockBits)));
}

/** Counter mode: block i is masked with the encryption of nonce + i. Never use a counter twice under one key. */
export function counterEncrypt(
  cipher: Cipher,
  key: Value,
  nonce: Value,
  plaintext: readonly Value[],
): bigint[] {
  return plaintext.map((block, index) =>
    combine(cipher, readBlock(cipher, block, `block ${index}`), keystream(cipher, key, nonce, index)),
  );
}

/** The inverse of {@link counterEncrypt}. */
export function counterDecrypt(
  cipher: Cipher,
  key: Value,
  nonce: Value,
  ciphertext: readonly Value[],
): bigint[] {
  return ciphertext.map((block, index) => {
    const masked = readBlock(cipher, block, `block ${index}`);
    const mask = keystream(cipher, key, nonce, index);
    return cipher.modulus ? mod(masked - mask, cipher.modulus) : masked ^ mask;
  });
}
