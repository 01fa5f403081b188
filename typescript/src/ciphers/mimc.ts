import { invert, pow } from "@noble/curves/abstract/modular.js";
import { bytesToNumberBE } from "@noble/curves/utils.js";
import { keccak_256 } from "@noble/hashes/sha3.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { mod, SCALAR_MODULUS } from "../field.ts";
import { range } from "../integers.ts";
import { checkedCipher, type Cipher } from "./cipher.ts";

interface MimcInstance {
  modulus: bigint;
  exponent: bigint;
  constants: () => bigint[];
}

const BN254 = SCALAR_MODULUS.bn254;
const PALLAS = 0x40000000000000000000000000000000224698fc094cf91b992d30ed00000001n;

/** Keccak-256 of the seed, hashed again for each constant. */
export function constantChain(seed: string, count: number, modulus: bigint): bigint[] {
  let digest = keccak_256(utf8ToBytes(seed));
  return range(count).map(() => bytesToNumberBE((digest = keccak_256(digest))) % modulus);
}

function gnark(modulus: bigint, rounds: number): MimcInstance {
  return { modulus, exponent: 5n, constants: () => constantChain("seed", rounds, modulus) };
}

export const MIMC_INSTANCES: ReadonlyMap<string, MimcInstance> = new Map([
  ["mimc5-bn254", gnark(BN254, 110)],
  ["mimc5-bls12-381", gnark(SCALAR_MODULUS["bls12-381"], 111)],
  ["mimc5-pallas", gnark(PALLAS, 110)],
  [
    "mimc7-bn254",
    { modulus: BN254, exponent: 7n, constants: () => [0n, ...constantChain("mimc", 90, BN254)] },
  ],
]);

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
