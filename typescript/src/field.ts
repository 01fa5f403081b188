import type { Cipher } from "./ciphers/cipher.ts";
import { KeyproofError, quoted } from "./errors.ts";

/** A curve that proofs can be made on. */
export type Curve = "bn254" | "bls12-381";

/** The order of each curve's scalar field, in which circuits compute. */
export const SCALAR_MODULUS: Readonly<Record<Curve, bigint>> = Object.freeze({
  bn254: 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001n,
  "bls12-381": 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001n,
});

/** The name that circom and snarkjs give each curve. */
export const CIRCOM_PRIME: Readonly<Record<Curve, string>> = { bn254: "bn128", "bls12-381": "bls12381" };

export const CURVES: readonly Curve[] = ["bn254", "bls12-381"];

/** Takes our name for a curve or circom's. */
export function curveNamed(name: unknown): Curve {
  const plain = String(name).toLowerCase().replace(/[-_]/g, "");
  const curve = CURVES.find((curve) => plain === curve.replace("-", "") || plain === CIRCOM_PRIME[curve]);
  if (!curve) throw new KeyproofError(`unknown curve ${quoted(name)}: use bn254 or bls12-381`);
  return curve;
}

/** Returns the curve, unless `cipher` is a field cipher over another field. */
export function checkCipherField(cipher: Cipher, name: Curve): Curve {
  const curve = curveNamed(name);
  if (cipher.modulus && cipher.modulus !== SCALAR_MODULUS[curve]) {
    throw new KeyproofError(`${cipher.name} does not work on ${curve}: use mimc5-${curve}`);
  }
  return curve;
}

export function mod(value: bigint, modulus: bigint): bigint {
  const rest = value % modulus;
  return rest < 0n ? rest + modulus : rest;
}
