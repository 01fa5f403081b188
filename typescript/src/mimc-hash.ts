import { checkCipher, type Cipher } from "./ciphers/cipher.ts";
import { constantChain } from "./ciphers/mimc.ts";
import { KeyproofError } from "./errors.ts";
import { SCALAR_MODULUS } from "./field.ts";
import { type Integer, toFieldElement } from "./integers.ts";
import { checkedOptions } from "./options.ts";

/** What {@link mimcHash} and {@link mimcFeistel} may be told. */
export interface MimcOptions {
  /** The template's `key` signal; 0 unless given. */
  key?: Integer;
}

/** What {@link mimcSponge} may be told. */
export interface MimcSpongeOptions extends MimcOptions {
  /** How many field elements to return; 1 unless given. */
  outputs?: number;
}

const BN254 = SCALAR_MODULUS.bn254;

let feistelConstants: bigint[] | undefined;

export function mimcFeistelConstants(): bigint[] {
  return (feistelConstants ??= [0n, ...constantChain("mimcsponge", 218, BN254), 0n]);
}

/**
 * gnark's MiMC hash with a `mimc5` cipher, and circomlib's `multiHash` with `mimc7-bn254`. It has
 * no padding and can be extended, so fix the number of inputs and do not use it as a MAC.
 */
export function mimcHash(cipher: Cipher, inputs: readonly Integer[], options: MimcOptions = {}): bigint {
  const { key = 0n } = checkedOptions(options, "key");
  checkCipher(cipher);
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
export function mimcFeistel(
  halves: readonly [Integer, Integer],
  options: MimcOptions = {},
): [bigint, bigint] {
  const { key = 0n } = checkedOptions(options, "key");
  if (halves.length !== 2) throw new KeyproofError("the Feistel permutation takes two halves");
  const k = toFieldElement(key, BN254, "the key");
  let [left, right] = halves.map((half, index) => toFieldElement(half, BN254, `half ${index}`));
  for (const c of mimcFeistelConstants()) [left, right] = [(right + (left + k + c) ** 5n) % BN254, left];
  // The last round does not swap.
  return [right, left];
}

/** circomlib's MiMCSponge on BN254. It has no padding, so fix the number of inputs. */
export function mimcSponge(inputs: readonly Integer[], options: MimcSpongeOptions = {}): bigint[] {
  const { key, outputs: outputCount = 1 } = checkedOptions(options, "key", "outputs");
  if (inputs.length === 0 || !Number.isInteger(outputCount) || outputCount < 1) {
    throw new KeyproofError("the sponge needs at least one input and one output");
  }
  let state: [bigint, bigint] = [0n, 0n];
  for (const [index, input] of inputs.entries()) {
    state = mimcFeistel([(state[0] + toFieldElement(input, BN254, `input ${index}`)) % BN254, state[1]], {
      key,
    });
  }
  const outputs = [state[0]];
  while (outputs.length < outputCount) outputs.push((state = mimcFeistel(state, { key }))[0]);
  return outputs;
}
