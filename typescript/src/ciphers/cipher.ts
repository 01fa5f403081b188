import { bytesToNumberBE } from "@noble/curves/utils.js";
import { KeyproofError } from "../errors.ts";
import { type Integer, toFieldElement, toUnsigned } from "../integers.ts";

/**
 * A key or a block: an integer, its big-endian bytes, or text. Text is read as the command line
 * reads it: full-width hex for a bit cipher, decimal for a field cipher, and `0x` hex for both.
 */
export type Value = Integer | Uint8Array;

/**
 * A block cipher, from {@link cipherNamed}. None runs in constant time. Do not implement this
 * interface yourself: it may gain members.
 */
export interface Cipher {
  /** The full name, such as `lowmc-256-128-63-14`. */
  readonly name: string;
  /** The size of a block; for a field cipher, that of the modulus. */
  readonly blockBits: number;
  /** The size of a key; for a field cipher, that of the modulus. */
  readonly keyBits: number;
  /** Set for a field cipher, whose keys and blocks are the integers below it. */
  readonly modulus?: bigint;
  /** Encrypts one block. */
  encrypt(key: Value, plaintext: Value): bigint;
  /** Decrypts one block. */
  decrypt(key: Value, ciphertext: Value): bigint;
}

type Shape = Omit<Cipher, "encrypt" | "decrypt">;

type Direction = (key: bigint, block: bigint) => bigint;

/** Makes a cipher that checks its inputs from two functions that trust theirs. */
export function checkedCipher(shape: Shape, encrypt: Direction, decrypt: Direction): Cipher {
  return Object.freeze({
    ...shape,
    encrypt: (key: Value, block: Value) =>
      encrypt(readKey(shape, key), readBlock(shape, block, "the plaintext")),
    decrypt: (key: Value, block: Value) =>
      decrypt(readKey(shape, key), readBlock(shape, block, "the ciphertext")),
  });
}

/** A name in a cipher's place is an easy slip in JavaScript. */
export function checkCipher(cipher: Shape): void {
  if (typeof cipher?.blockBits !== "number") {
    throw new KeyproofError('the cipher must come from cipherNamed, as in cipherNamed("aes-128")');
  }
}

export function readKey(shape: Shape, key: Value): bigint {
  checkCipher(shape);
  return readValue(shape, shape.keyBits, key, "the key");
}

export function readBlock(shape: Shape, block: Value, name: string): bigint {
  checkCipher(shape);
  return readValue(shape, shape.blockBits, block, name);
}

function readValue(shape: Shape, width: number, value: Value, name: string): bigint {
  if (value instanceof Uint8Array) {
    const size = Math.ceil(width / 8);
    if (value.length !== size) {
      throw new KeyproofError(`${name} of ${shape.name} has ${size} bytes, not ${value.length}`);
    }
    value = bytesToNumberBE(value);
  }
  if (shape.modulus) return toFieldElement(value, shape.modulus, name);
  if (typeof value === "string" && !/^\s*0x/i.test(value)) {
    const hex = value.trim();
    const digits = Math.ceil(width / 4);
    const stray = hex.search(/[^\da-f]/i);
    if (hex.length !== digits || stray >= 0) {
      const fault = stray >= 0 ? `character ${stray + 1} is not one` : `it has ${hex.length}`;
      throw new KeyproofError(
        `${name} of ${shape.name} must be ${digits} hex digits (0-9, a-f), but ${fault}`,
      );
    }
    value = `0x${hex}`;
  }
  return toUnsigned(value, width, name);
}

/** What modes mix blocks with: XOR for a bit cipher, and addition for a field cipher. */
export function combine({ modulus }: Shape, left: bigint, right: bigint): bigint {
  return modulus ? (left + right) % modulus : left ^ right;
}
