/** The recipient's side of circuits/envelope.circom. */

import { babyjubjub } from "@noble/curves/misc.js";
import type { Cipher } from "../ciphers/cipher.ts";
import { cipherNamed } from "../ciphers/named.ts";
import { counterDecrypt } from "../counter.ts";
import { KeyproofError } from "../errors.ts";
import { SCALAR_MODULUS } from "../field.ts";
import { type Integer, toFieldElement } from "../integers.ts";
import { mimcHash } from "../mimc-hash.ts";

export const MODULUS = SCALAR_MODULUS.bn254;
export const SCALAR_BITS = 248;

let cipher: Cipher | undefined;
const mimc = () => (cipher ??= cipherNamed("mimc5-bn254"));

/** `KeyproofMimcCompress`. */
export function compress(left: bigint, right: bigint): bigint {
  return mimcHash(mimc(), [right], { key: left });
}

/** The point (x, y), if it has the prime order. Multiplying any other by a secret would leak some of it. */
export function primeOrderPoint(x: bigint, y: bigint): typeof babyjubjub.Point.BASE | undefined {
  try {
    const point = babyjubjub.Point.fromAffine({ x, y });
    point.assertValidity();
    return !point.is0() && point.isTorsionFree() ? point : undefined;
  } catch {
    return undefined;
  }
}

function readSecret(secret: Integer): bigint {
  const scalar = toFieldElement(secret, babyjubjub.Point.Fn.ORDER, "the secret");
  if (scalar === 0n) throw new KeyproofError("the secret is zero");
  return scalar;
}

/** `KeyproofEncryptTo`'s `recipient`, for a secret below the group's order, such as one from `randomSalt`. */
export function envelopePublicKey(secret: Integer): [bigint, bigint] {
  const { x, y } = babyjubjub.Point.BASE.multiply(readSecret(secret)).toAffine();
  return [x, y];
}

/** The message in `KeyproofEncryptTo`'s output, or `undefined` if that is for another key or was changed. */
export function openEnvelope(secret: Integer, envelope: readonly Integer[]): bigint[] | undefined {
  const scalar = readSecret(secret);
  if (!Array.isArray(envelope) || envelope.length < 4) {
    throw new KeyproofError("an envelope is a list of four or more field elements");
  }
  const [x, y, ...ciphertext] = envelope.map((word, index) =>
    toFieldElement(word, MODULUS, `envelope[${index}]`),
  );
  const tag = ciphertext.pop();
  const shared = primeOrderPoint(x, y)?.multiply(scalar);
  if (!shared) return undefined;
  const key = compress(shared.toAffine().x, x);
  const [factor, mask] = [0, 1].map((counter) => mimc().encrypt(key, counter));
  const sum = ciphertext.reduce((sum, block) => ((sum + block) * factor) % MODULUS, factor);
  return (sum + mask) % MODULUS === tag ? counterDecrypt(mimc(), key, 2, ciphertext) : undefined;
}
