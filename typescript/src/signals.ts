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

/** A {@link CircuitInput} that may also hold circom 2.2's buses. */
export type ProverInput = { readonly [name: string]: BusValue };

/** The value of a signal, of a bus as an object with its fields, or of an array of either. */
export type BusValue = SignalValue | ProverInput | readonly BusValue[];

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

/** Values by circom's names for them, in which a bus's field is `point.x` or `points[1].x`. */
export type DecimalInput = Record<string, Decimals>;

const isList = (value: BusValue): value is readonly BusValue[] => Array.isArray(value);

function isBus(value: BusValue): value is ProverInput {
  return Object.prototype.toString.call(value) === "[object Object]";
}

const holdsBus = (value: BusValue): boolean => (isList(value) ? value.some(holdsBus) : isBus(value));

function toDecimals(value: BusValue, modulus: bigint, name: string): Decimals {
  if (!isList(value)) return toFieldElement(value, modulus, name).toString();
  return Array.from(value, (item, index) => toDecimals(item, modulus, `${name}[${index}]`));
}

function signalsOf(name: string, value: BusValue, modulus: bigint): [string, Decimals][] {
  if (isBus(value)) {
    return Object.entries(value).flatMap(([field, item]) => signalsOf(`${name}.${field}`, item, modulus));
  }
  if (isList(value) && holdsBus(value)) {
    return value.flatMap((item, index) => signalsOf(`${name}[${index}]`, item, modulus));
  }
  return [[name, toDecimals(value, modulus, `signal ${quoted(name)}`)]];
}

export function decimalInput(input: ProverInput, curve: Curve): DecimalInput {
  const modulus = SCALAR_MODULUS[curveNamed(curve)];
  return Object.fromEntries(
    Object.entries(input).flatMap(([name, value]) => signalsOf(name, value, modulus)),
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
