import { KeyproofError, quoted } from "../errors.ts";
import { aes } from "./aes.ts";
import type { Cipher } from "./cipher.ts";
import { lowmc, lowmcParameters } from "./lowmc.ts";
import { mimc, MIMC_INSTANCES } from "./mimc.ts";
import { speedy } from "./speedy.ts";

const SHORT_NAMES = new Map([
  ["lowmc", "lowmc-256-128-63-14"],
  ["speedy", "speedy-7-192"],
  ["mimc", "mimc5-pallas"],
]);

function build(name: string): Cipher {
  if (name === "aes-128") return aes(128);
  if (name === "aes-256") return aes(256);
  const speedyRounds = /^speedy-([1-9])-192$/.exec(name)?.[1];
  if (speedyRounds) return speedy(Number(speedyRounds));
  const instance = MIMC_INSTANCES.get(name);
  if (instance) return mimc(name, instance);
  const parameters = lowmcParameters(name);
  if (parameters) return lowmc(parameters);
  const names = ["aes-128", "aes-256", "lowmc-N-K-M-R", "speedy-R-192", ...MIMC_INSTANCES.keys()];
  throw new KeyproofError(`unknown cipher ${quoted(name)}: use ${names.join(", ")}`);
}

/**
 * The cipher with this name: `aes-128`, `aes-256`, `speedy-R-192`, `lowmc-N-K-M-R`, `mimc5-bn254`,
 * `mimc7-bn254`, `mimc5-bls12-381` or `mimc5-pallas`. As on the command line, `lowmc`, `speedy` and
 * `mimc` stand for lowmc-256-128-63-14, speedy-7-192 and mimc5-pallas, which has no circom template.
 * Keep the result: a LowMC instance generates its matrices when it is first used.
 *
 * @example
 * ```js
 * import { cipherNamed } from "keyproof";
 *
 * const aes = cipherNamed("aes-128");
 * const block = aes.encrypt("000102030405060708090a0b0c0d0e0f", "00112233445566778899aabbccddeeff");
 * console.log(block.toString(16)); // 69c4e0d86a7b0430d8cdb78070b4c55a
 * ```
 */
export function cipherNamed(name: string): Cipher {
  const plain = String(name).trim().toLowerCase();
  return build(SHORT_NAMES.get(plain) ?? plain);
}
