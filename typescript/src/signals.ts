import { bytesToNumberBE } from "@noble/curves/utils.js";
import { type Cipher, readBlock, readKey, type Value } from "./ciphers/cipher.ts";
import { quoted } from "./errors.ts";
import { type Curve, curveNamed, SCALAR_MODULUS } from "./field.ts";
import { range, toFieldElement } from "./integers.ts";
import { chunksOf } from "./mac.ts";

/** A circuit's input: integers, or lists of them to any depth, by signal name. */
export type CircuitInput = Record<string, SignalValue>;

/** The value of one signal, or of an array of them. Text is decimal, or hex after `0x`. */
export type SignalValue = bigint | number | string | readonly SignalValue[];

const WIDEST_SIGNAL = 248;
const LIMB_BITS = 128;

/** A value is one signal, unless it is over 248 bits and no field element: then it is limbs, lowest first. */
function toSignals(cipher: Cipher, value: bigint, width: number): bigint[] {
  if (cipher.modulus || width <= WIDEST_SIGNAL) return [value];
  return range(Math.ceil(width / LIMB_BITS)).map((limb) =>
    BigInt.asUintN(LIMB_BITS, value >> BigInt(LIMB_BITS * limb)),
  );
}

/** A block's signals. Errors call it `name`. */
export function packBlock(cipher: Cipher, block: Value, name: string): bigint[] {
  return toSignals(cipher, readBlock(cipher, block, name), cipher.blockBits);
}

/** A block, packed as the templates take it. */
export function blockSignals(cipher: Cipher, block: Value): bigint[] {
  return packBlock(cipher, block, "the block");
}

/** A key, packed as the templates take it. */
export function keySignals(cipher: Cipher, key: Value): bigint[] {
  return toSignals(cipher, readKey(cipher, key), cipher.keyBits);
}

/** A MAC's message, in packed chunks as the templates take it. */
export function messageSignals(cipher: Cipher, message: Uint8Array): bigint[] {
  return chunksOf(cipher, message).flatMap((chunk) =>
    toSignals(cipher, bytesToNumberBE(chunk), 8 * chunk.length),
  );
}

type Decimals = string | Decimals[];

function toDecimals(value: SignalValue, modulus: bigint, name: string): Decimals {
  if (!Array.isArray(value)) return toFieldElement(value, modulus, name).toString();
  return value.map((item: SignalValue, index) => toDecimals(item, modulus, `${name}[${index}]`));
}

export function decimalInput(input: CircuitInput, curve: Curve): Record<string, Decimals> {
  const modulus = SCALAR_MODULUS[curveNamed(curve)];
  return Object.fromEntries(
    Object.entries(input).map(([name, value]) => [
      name,
      toDecimals(value, modulus, `signal ${quoted(name)}`),
    ]),
  );
}

/**
 * The text of an `input.json` for snarkjs. It refuses what circom would round or reduce.
 *
 * @example
 * ```js
 * import { cipherNamed, inputJson, keySignals } from "keyproof";
 *
 * const key = keySignals(cipherNamed("aes-256"), (2n << 128n) + 1n);
 * console.log(inputJson({ key, block: 3 }, "bn254")); // {"key":["1","2"],"block":"3"}
 * ```
 */
export function inputJson(input: CircuitInput, curve: Curve): string {
  return JSON.stringify(decimalInput(input, curve));
}
