import type { Proof } from "../../src/index.ts";
import { readProof } from "../../src/groth16.ts";
import { type Curve, mod, SCALAR_MODULUS } from "../../src/field.ts";
import { type G1, type G2, PAIRINGS } from "../../src/points.ts";
import { invert } from "@noble/curves/abstract/modular.js";

export function g1Json(point: G1): string[] {
  const { x, y } = point.toAffine();
  return [x, y, 1n].map(String);
}

export function g2Json(point: G2): string[][] {
  const { x, y } = point.toAffine();
  return [x, y, { c0: 1n, c1: 0n }].map(({ c0, c1 }) => [c0, c1].map(String));
}

/** (rA, B/r, C): another valid proof of the same signals, which anyone can make. */
export function rerandomised(proof: Proof, r = 0x5eedn): Proof {
  const { curve, a, b } = readProof(proof);
  return {
    ...proof,
    pi_a: g1Json(a.multiply(r)),
    pi_b: g2Json(b.multiply(invert(r, SCALAR_MODULUS[curve]))),
  };
}

/** A point on the twist that is outside the prime-order subgroup, as nearly all are. */
export function strayG2(curve: Curve): G2 {
  const { G2, fields } = PAIRINGS[curve];
  for (let c0 = 1n; ; c0++) {
    const x = { c0, c1: 1n };
    const square = fields.Fp2.add(fields.Fp2.pow(x, 3n), G2.Point.CURVE().b);
    const norm = mod(square.c0 ** 2n + square.c1 ** 2n, fields.Fp.ORDER);
    if (fields.Fp.pow(norm, fields.Fp.ORDER / 2n) === 1n)
      return G2.Point.fromAffine({ x, y: fields.Fp2.sqrt(square) });
  }
}
