import { bls12_381 } from "@noble/curves/bls12-381.js";
import { bn254 } from "@noble/curves/bn254.js";
import { KeyproofError } from "./errors.ts";
import type { Curve } from "./field.ts";
import { toFieldElement, toInteger } from "./integers.ts";

export const PAIRINGS = { bn254, "bls12-381": bls12_381 } as const;

export type G1 = typeof bn254.G1.Point.BASE;
export type G2 = typeof bn254.G2.Point.BASE;

function listOf(length: number, value: unknown, name: string): unknown[] {
  if (!Array.isArray(value) || value.length !== length) {
    throw new KeyproofError(`${name} is not a point as snarkjs writes one`);
  }
  return value;
}

function validated<Point extends G1 | G2>(build: () => Point, isAffine: boolean, name: string): Point {
  if (!isAffine) throw new KeyproofError(`${name} is the point at infinity, or is not in affine form`);
  try {
    const point = build();
    point.assertValidity();
    if (!point.is0()) return point;
  } catch {
    // The library's reasons come down to the one below.
  }
  throw new KeyproofError(`${name} is zero, off the curve or outside the prime-order subgroup`);
}

/** Reads snarkjs's `[x, y, 1]`, which must be a non-zero point of the prime-order subgroup. */
export function readG1(curve: Curve, json: unknown, name: string): G1 {
  const { Point } = PAIRINGS[curve].G1;
  const [x, y, z] = listOf(3, json, name).map((value) => toFieldElement(value, Point.Fp.ORDER, name));
  return validated(() => Point.fromAffine({ x, y }), z === 1n, name);
}

/** Reads snarkjs's `[[x0, x1], [y0, y1], [1, 0]]`, under the same rules. */
export function readG2(curve: Curve, json: unknown, name: string): G2 {
  const { G2, fields } = PAIRINGS[curve];
  const [x, y, z] = listOf(3, json, name).map((pair) => {
    const [c0, c1] = listOf(2, pair, name).map((value) => toFieldElement(value, fields.Fp.ORDER, name));
    return { c0, c1 };
  });
  return validated(() => G2.Point.fromAffine({ x, y }), z.c0 === 1n && z.c1 === 0n, name);
}

/** A 32-byte EVM word, in hex. */
export function encodeWord(value: bigint | number): string {
  return toInteger(value, "a word").toString(16).padStart(64, "0");
}

function encodeCoordinates(curve: Curve, coordinates: bigint[]): string {
  return coordinates.map((value) => value.toString(16).padStart(curve === "bn254" ? 64 : 128, "0")).join("");
}

/** The precompiles' encoding, in hex: EIP-196 on BN254 and EIP-2537 on BLS12-381. */
export function encodeG1(curve: Curve, point: G1): string {
  const { x, y } = point.toAffine();
  return encodeCoordinates(curve, [x, y]);
}

/** EIP-197 puts a coordinate's imaginary part first, and EIP-2537 its real part. */
export function encodeG2(curve: Curve, point: G2): string {
  const { x, y } = point.toAffine();
  return encodeCoordinates(curve, curve === "bn254" ? [x.c1, x.c0, y.c1, y.c0] : [x.c0, x.c1, y.c0, y.c1]);
}
