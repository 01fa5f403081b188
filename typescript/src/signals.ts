import { type Cipher, readBlock, readKey, type Value } from "./ciphers/cipher.ts";
import { range } from "./integers.ts";

/** A circuit's input: integers, or lists of them to any depth, by signal name. */
export type CircuitInput = Record<string, SignalValue>;
export type SignalValue = bigint | number | string | readonly SignalValue[];

const WIDEST_SIGNAL = 248;
const LIMB_BITS = 128;

/** A value is one signal, unless it is over 248 bits and no field element: then it is limbs, lowest first. */
export function toSignals(cipher: Cipher, value: bigint, width: number): bigint[] {
  if (cipher.modulus || width <= WIDEST_SIGNAL) return [value];
  return range(Math.ceil(width / LIMB_BITS)).map((limb) =>
    BigInt.asUintN(LIMB_BITS, value >> BigInt(LIMB_BITS * limb)),
  );
}

/** A block as the templates take it. */
export function blockSignals(cipher: Cipher, block: Value, name = "the block"): bigint[] {
  return toSignals(cipher, readBlock(cipher, block, name), cipher.blockBits);
}

/** A key as the templates take it. */
export function keySignals(cipher: Cipher, key: Value): bigint[] {
  return toSignals(cipher, readKey(cipher, key), cipher.keyBits);
}
