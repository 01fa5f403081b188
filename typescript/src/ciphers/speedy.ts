import { fromBits, range, toBits } from "../integers.ts";
import { checkedCipher, type Cipher } from "./cipher.ts";

/** Bit 6i + j is row i, column j, and bit 0 is a block's most significant. */
type State = number[];

const BITS = 192;

// prettier-ignore
export const SPEEDY_SBOX: readonly number[] = [
  0x08, 0x00, 0x09, 0x03, 0x38, 0x10, 0x29, 0x13, 0x0c, 0x0d, 0x04, 0x07, 0x30, 0x01, 0x20, 0x23,
  0x1a, 0x12, 0x18, 0x32, 0x3e, 0x16, 0x2c, 0x36, 0x1c, 0x1d, 0x14, 0x37, 0x34, 0x05, 0x24, 0x27,
  0x02, 0x06, 0x0b, 0x0f, 0x33, 0x17, 0x21, 0x15, 0x0a, 0x1b, 0x0e, 0x1f, 0x31, 0x11, 0x25, 0x35,
  0x22, 0x26, 0x2a, 0x2e, 0x3a, 0x1e, 0x28, 0x3c, 0x2b, 0x3b, 0x2f, 0x3f, 0x39, 0x19, 0x2d, 0x3d,
];
const INVERSE_SBOX = range(64).map((output) => SPEEDY_SBOX.indexOf(output));
const MIX_OFFSETS = [0, 1, 5, 9, 15, 21, 26];
const INVERSE_MIX_OFFSETS = [0, 4, 5, 6, 7, 10, 12, 14, 15, 16, 18, 19, 20, 21, 22, 23, 24, 25, 28];

/** The first `count` runs of 192 bits of the fraction of pi, by Machin's formula. */
export function speedyRoundConstants(count: number): bigint[] {
  const precision = BITS * count + 64;
  const arccot = (x: bigint) => {
    let sum = 0n;
    for (let n = 1n, power = (1n << BigInt(precision)) / x; power; n += 2n, power /= -x * x) sum += power / n;
    return sum;
  };
  const pi = 16n * arccot(5n) - 4n * arccot(239n);
  return range(count).map((round) => BigInt.asUintN(BITS, pi >> BigInt(precision - BITS * (round + 1))));
}

const toState = (value: bigint): State => toBits(value, BITS).reverse();
const fromState = (state: State) => fromBits(state.toReversed());
const add = (state: State, other: State) => state.map((bit, t) => bit ^ other[t]);

function subBox(state: State, table: readonly number[]): State {
  return range(32).flatMap((row) => {
    const output = table[state.slice(6 * row, 6 * row + 6).reduce((value, bit) => 2 * value + bit)];
    return range(6).map((column) => (output >> (5 - column)) & 1);
  });
}

function shiftColumns(state: State, direction: 1 | -1): State {
  return state.map((_, t) => state[(BITS + t + direction * 6 * (t % 6)) % BITS]);
}

function mixColumns(state: State, offsets: number[]): State {
  return state.map((_, t) => offsets.reduce((sum, offset) => sum ^ state[(t + 6 * offset) % BITS], 0));
}

/** The designers' code permutes this way; the paper's formula is its inverse. */
function roundKeys(key: bigint, rounds: number): State[] {
  const keys = [toState(key)];
  for (const round of range(rounds)) keys.push(range(BITS).map((t) => keys[round][(7 * t + 1) % BITS]));
  return keys;
}

export function speedy(rounds: number): Cipher {
  const constants = speedyRoundConstants(rounds - 1).map(toState);

  function encrypt(key: bigint, plaintext: bigint): bigint {
    const keys = roundKeys(key, rounds);
    let state = toState(plaintext);
    for (const round of range(rounds)) {
      state = subBox(shiftColumns(subBox(add(state, keys[round]), SPEEDY_SBOX), 1), SPEEDY_SBOX);
      if (round < rounds - 1) state = add(mixColumns(shiftColumns(state, 1), MIX_OFFSETS), constants[round]);
    }
    return fromState(add(state, keys[rounds]));
  }

  function decrypt(key: bigint, ciphertext: bigint): bigint {
    const keys = roundKeys(key, rounds);
    let state = add(toState(ciphertext), keys[rounds]);
    for (const round of range(rounds).reverse()) {
      if (round < rounds - 1) {
        state = shiftColumns(mixColumns(add(state, constants[round]), INVERSE_MIX_OFFSETS), -1);
      }
      state = add(subBox(shiftColumns(subBox(state, INVERSE_SBOX), -1), INVERSE_SBOX), keys[round]);
    }
    return fromState(state);
  }

  return checkedCipher({ name: `speedy-${rounds}-192`, blockBits: BITS, keyBits: BITS }, encrypt, decrypt);
}
