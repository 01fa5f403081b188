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
 * The cipher that the command line knows by this name. Keep the result: a LowMC instance
 * generates its matrices when it is first used.
 */
export function cipherNamed(name: string): Cipher {
  const plain = String(name).trim().toLowerCase();
  return build(SHORT_NAMES.get(plain) ?? plain);
}
