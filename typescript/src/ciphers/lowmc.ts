import { KeyproofError } from "../errors.ts";
import { range } from "../integers.ts";
import { type BitMatrix, inverse, multiply, rank, rowValue } from "./bit-matrix.ts";
import { checkedCipher, type Cipher } from "./cipher.ts";
import { Grain } from "./grain.ts";

export interface LowmcParameters {
  blockBits: number;
  keyBits: number;
  sboxes: number;
  rounds: number;
}

export interface LowmcConstants {
  linearLayers: BitMatrix[];
  roundConstants: bigint[];
  keyMatrices: BitMatrix[];
}

/** S-box j maps bits 3j to 3j + 2, read as a number with bit 3j lowest. */
export const LOWMC_SBOX: readonly number[] = [0, 1, 3, 6, 7, 4, 5, 2];
const INVERSE_SBOX = range(8).map((output) => LOWMC_SBOX.indexOf(output));

const MOST_BITS = 1024;
const MOST_ROUNDS = 1024;
const MOST_MATRIX_BITS = 2 ** 27;

/** The parameters in a name of the form `lowmc-N-K-M-R`, if it has that form. */
export function lowmcParameters(name: string): LowmcParameters | undefined {
  const match = /^lowmc-(\d{1,9})-(\d{1,9})-(\d{1,9})-(\d{1,9})$/.exec(name);
  if (!match) return undefined;
  const [blockBits, keyBits, sboxes, rounds] = match.slice(1).map(Number);
  if (Math.min(keyBits, sboxes, rounds) < 1 || 3 * sboxes > blockBits) {
    throw new KeyproofError(`${name}: N, K, M and R must be positive, and M S-boxes need 3M bits of block`);
  }
  const matrixBits = rounds * blockBits * (blockBits + keyBits);
  if (Math.max(blockBits, keyBits) > MOST_BITS || rounds > MOST_ROUNDS || matrixBits > MOST_MATRIX_BITS) {
    throw new KeyproofError(
      `${name} is too large: N, K and R are at most 1024, and R N (N + K) at most 2^27`,
    );
  }
  return { blockBits, keyBits, sboxes, rounds };
}

export function lowmcConstants({ blockBits, keyBits, rounds }: LowmcParameters): LowmcConstants {
  const grain = new Grain();
  const drawMatrix = (columns: number): BitMatrix => {
    for (;;) {
      const matrix = range(blockBits).map(() => grain.row(columns));
      if (rank(matrix, columns) === Math.min(blockBits, columns)) return matrix;
    }
  };
  return {
    linearLayers: range(rounds).map(() => drawMatrix(blockBits)),
    roundConstants: range(rounds).map(() => rowValue(grain.row(blockBits))),
    keyMatrices: range(rounds + 1).map(() => drawMatrix(keyBits)),
  };
}

function sboxLayer(state: bigint, sboxes: number, table: readonly number[]): bigint {
  for (let shift = 0n; shift < 3 * sboxes; shift += 3n) {
    const input = Number((state >> shift) & 7n);
    state ^= BigInt(input ^ table[input]) << shift;
  }
  return state;
}

export function lowmc(parameters: LowmcParameters): Cipher {
  const { blockBits, keyBits, sboxes, rounds } = parameters;
  let constants: LowmcConstants | undefined;
  let inverseLayers: BitMatrix[] | undefined;

  function encrypt(key: bigint, plaintext: bigint): bigint {
    const { linearLayers, roundConstants, keyMatrices } = (constants ??= lowmcConstants(parameters));
    let state = plaintext ^ multiply(keyMatrices[0], key);
    for (const round of range(rounds)) {
      state = multiply(linearLayers[round], sboxLayer(state, sboxes, LOWMC_SBOX));
      state ^= roundConstants[round] ^ multiply(keyMatrices[round + 1], key);
    }
    return state;
  }

  function decrypt(key: bigint, ciphertext: bigint): bigint {
    const { linearLayers, roundConstants, keyMatrices } = (constants ??= lowmcConstants(parameters));
    inverseLayers ??= linearLayers.map(inverse);
    let state = ciphertext;
    for (const round of range(rounds).reverse()) {
      state ^= roundConstants[round] ^ multiply(keyMatrices[round + 1], key);
      state = sboxLayer(multiply(inverseLayers[round], state), sboxes, INVERSE_SBOX);
    }
    return state ^ multiply(keyMatrices[0], key);
  }

  const name = `lowmc-${blockBits}-${keyBits}-${sboxes}-${rounds}`;
  return checkedCipher({ name, blockBits, keyBits }, encrypt, decrypt);
}
