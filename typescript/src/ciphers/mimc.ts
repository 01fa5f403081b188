import { invert, pow } from "@noble/curves/abstract/modular.js";
import { bytesToNumberBE } from "@noble/curves/utils.js";
import { keccak_256 } from "@noble/hashes/sha3.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { KeyproofError } from "../errors.ts";
import { mod, SCALAR_MODULUS } from "../field.ts";
import { type Integer, range, toFieldElement } from "../integers.ts";
import { checkedCipher, type Cipher } from "./cipher.ts";

interface MimcInstance {
  modulus: bigint;
  exponent: bigint;
  constants: () => bigint[];
}

const BN254 = SCALAR_MODULUS.bn254;
const PALLAS = 0x40000000000000000000000000000000224698fc094cf91b992d30ed00000001n;

/** Keccak-256 of the seed, hashed again for each constant. */
function chain(seed: string, count: number, modulus: bigint): bigint[] {
  let digest = keccak_256(utf8ToBytes(seed));
  return range(count).map(() => bytesToNumberBE((digest = keccak_256(digest))) % modulus);
}

function gnark(modulus: bigint, rounds: number): MimcInstance {
  return { modulus, exponent: 5n, constants: () => chain("seed", rounds, modulus) };
}

export const MIMC_INSTANCES: ReadonlyMap<string, MimcInstance> = new Map([
  ["mimc5-bn254", gnark(BN254, 110)],
  ["mimc5-bls12-381", gnark(SCALAR_MODULUS["bls12-381"], 111)],
  ["mimc5-pallas", gnark(PALLAS, 110)],
  ["mimc7-bn254", { modulus: BN254, exponent: 7n, constants: () => [0n, ...chain("mimc", 90, BN254)] }],
]);

let feistelConstants: bigint[] | undefined;

export function mimcFeistelConstants(): bigint[] {
  return (feistelConstants ??= [0n, ...chain("mimcsponge", 218, BN254), 0n]);
}

export function mimc(name: string, instance: MimcInstance): Cipher {
  const { modulus, exponent } = instance;
  const constants = instance.constants();
  const root = invert(exponent, modulus - 1n);
  const bits = modulus.toString(2).length;
  return checkedCipher(
    { name, blockBits: bits, keyBits: bits, modulus },
    (key, plaintext) =>
      (constants.reduce((x, c) => (x + key + c) ** exponent % modulus, plaintext) + key) % modulus,
    (key, ciphertext) =>
      constants.reduceRight(
        (x, c) => mod(pow(x, root, modulus) - key - c, modulus),
        mod(ciphertext - key, modulus),
      ),
  );
}

/**
 * gnark's MiMC hash with a `mimc5` cipher, and circomlib's `multiHash` with `mimc7-bn254`. It has
 * no padding and can be extended, so fix the number of inputs and do not use it as a MAC.
 */
export function mimcHash(cipher: Cipher, inputs: readonly Integer[], key: Integer = 0n): bigint {
  const { modulus } = cipher;
  if (!modulus) throw new KeyproofError(`the MiMC hash needs a MiMC cipher, not ${cipher.name}`);
  return inputs
    .map((input, index) => toFieldElement(input, modulus, `input ${index}`))
    .reduce(
      (state, x) => (state + x + cipher.encrypt(state, x)) % modulus,
      toFieldElement(key, modulus, "the key"),
    );
}

/** circomlib's 220-round Feistel permutation on BN254. */
export function mimcFeistel(halves: readonly [Integer, Integer], key: Integer = 0n): [bigint, bigint] {
  const k = toFieldElement(key, BN254, "the key");
  let [left, right] = halves.map((half, index) => toFieldElement(half, BN254, `half ${index}`));
  for (const c of mimcFeistelConstants()) [left, right] = [(right + (left + k + c) ** 5n) % BN254, left];
  // The last round does not swap.
  return [right, left];
}

/** circomlib's MiMCSponge on BN254. It has no padding, so fix the number of inputs. */
export function mimcSponge(inputs: readonly Integer[], outputCount = 1, key: Integer = 0n): bigint[] {
  if (inputs.length === 0 || !Number.isInteger(outputCount) || outputCount < 1) {
    throw new KeyproofError("the sponge needs at least one input and one output");
  }
  let state: [bigint, bigint] = [0n, 0n];
  for (const [index, input] of inputs.entries()) {
    state = mimcFeistel([(state[0] + toFieldElement(input, BN254, `input ${index}`)) % BN254, state[1]], key);
  }
  const outputs = [state[0]];
  while (outputs.length < outputCount) outputs.push((state = mimcFeistel(state, key))[0]);
  return outputs;
}
