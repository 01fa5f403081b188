import { KeyproofError } from "./errors.ts";

/** A non-negative integer: a bigint, a safe JavaScript number, or decimal or `0x` hex text. */
export type Integer = bigint | number | string;

/** Bytes as `0x` hex, which ethers and viem take. */
export type Hex = `0x${string}`;

const LONGEST_TEXT = 4096;

/** Reads an integer without ever rounding or wrapping it. Errors call it `name`. */
export function toInteger(value: unknown, name: string): bigint {
  if (typeof value === "number") {
    if (!Number.isSafeInteger(value)) {
      throw new KeyproofError(
        `${name} is a number that JavaScript may have rounded: give a string or a bigint`,
      );
    }
    value = BigInt(value);
  } else if (typeof value === "string") {
    const text = value.trim();
    if (text.length > LONGEST_TEXT)
      throw new KeyproofError(`${name} is over ${LONGEST_TEXT} characters long`);
    if (!/^(\d+|0x[\da-f]+)$/i.test(text)) {
      throw new KeyproofError(`${name} is not a decimal integer, or hex that starts with 0x`);
    }
    value = BigInt(text);
  }
  if (typeof value !== "bigint") throw new KeyproofError(`${name} is missing or is not an integer`);
  if (value < 0n) throw new KeyproofError(`${name} is negative`);
  return value;
}

/** Reads an element of the field of order `modulus`, refusing what circom would reduce in silence. */
export function toFieldElement(value: unknown, modulus: bigint, name: string): bigint {
  const integer = toInteger(value, name);
  if (integer >= modulus) throw new KeyproofError(`${name} is at or above the field's modulus`);
  return integer;
}

/** Reads an integer of at most `width` bits. */
export function toUnsigned(value: unknown, width: number, name: string): bigint {
  const integer = toInteger(value, name);
  if (integer >> BigInt(width)) throw new KeyproofError(`${name} is wider than ${width} bits`);
  return integer;
}

/** The `width` bits of `value`, least significant first. */
export function toBits(value: bigint, width: number): number[] {
  return [...value.toString(2).padStart(width, "0")].reverse().map(Number);
}

export function fromBits(bits: readonly number[]): bigint {
  return BigInt(`0b${bits.toReversed().join("")}`);
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}
