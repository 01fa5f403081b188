/** The self-shrinking Grain generator that LowMC's constants come from. */

import { range } from "../integers.ts";
import { type BitRow, emptyRow } from "./bit-matrix.ts";

const REGISTER = 80;
const SKIPPED_BITS = 240;

/**
 * Continues the sequence from its first 80 entries. Squaring a polynomial over GF(2) spreads its
 * taps, so the recurrence of the bits is also that of the bytes that they pack into.
 */
function extend(a: Uint8Array): Uint8Array {
  for (let i = 0; i + REGISTER < a.length; i++) {
    a[i + REGISTER] = a[i + 62] ^ a[i + 51] ^ a[i + 38] ^ a[i + 23] ^ a[i + 13] ^ a[i];
  }
  return a;
}

// The second bit of a pair is kept when the first is 1. A byte is four pairs, lowest bit first.
const KEPT = range(256).map((byte) =>
  [0, 2, 4, 6].filter((at) => (byte >> at) & 1).map((at) => (byte >> (at + 1)) & 1),
);
const KEPT_COUNT = Uint8Array.from(KEPT, (bits) => bits.length);
const KEPT_VALUE = Uint8Array.from(KEPT, (bits) => bits.reduceRight((value, bit) => 2 * value + bit, 0));

export class Grain {
  private readonly bytes = new Uint8Array(4096);
  private position = 0;
  private spare = 0;
  private spareCount = 0;

  constructor() {
    const bits = extend(new Uint8Array(SKIPPED_BITS + 8 * REGISTER).fill(1)).subarray(SKIPPED_BITS);
    for (const [index, bit] of bits.entries()) this.bytes[index >> 3] |= bit << (index & 7);
    extend(this.bytes);
  }

  /** The next `width` bits, lowest first. */
  row(width: number): BitRow {
    const row = emptyRow(width);
    for (let at = 0; at < width; at += 16) row[at >> 5] |= this.take(Math.min(16, width - at)) << at;
    return row;
  }

  private take(count: number): number {
    while (this.spareCount < count) {
      if (this.position === this.bytes.length) {
        extend(this.bytes.copyWithin(0, -REGISTER));
        this.position = REGISTER;
      }
      const byte = this.bytes[this.position++];
      this.spare |= KEPT_VALUE[byte] << this.spareCount;
      this.spareCount += KEPT_COUNT[byte];
    }
    const taken = this.spare & ((1 << count) - 1);
    this.spare >>= count;
    this.spareCount -= count;
    return taken;
  }
}
