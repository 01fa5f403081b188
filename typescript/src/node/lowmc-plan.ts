/** Derives from a LowMC instance's matrices the sums that circuits/lowmc.circom takes parities of. */

import { bitAt, type BitRow } from "../ciphers/bit-matrix.ts";
import { LOWMC_SBOX, lowmcConstants, type LowmcParameters } from "../ciphers/lowmc.ts";
import { range, toBits } from "../integers.ts";

/**
 * An XOR of wires and perhaps 1, as a set of bits. The wires are, oldest first: the key, the
 * plaintext, then for each round every S-box's three input bits and every S-box's three output
 * bits. The constant is above them all.
 */
type Form = bigint;

/** A form as a sum: what each source adds, and a constant bit. See circuits/lowmc.circom. */
interface Sum {
  terms: Map<number, number>;
  flip: bigint;
}

const FIELD_BITS = 252;
const TRUTH_TABLE_BITS = 7;

const bitLength = (value: number) => value.toString(2).length;
const parity = (value: number) => toBits(BigInt(value), 1).reduce((sum, bit) => sum ^ bit);

/** By a choice of an S-box's input bits (low) and output bits (high): their XOR on the inputs 1 to 7. */
const TRUTH_TABLES = range(64).map((choice) =>
  range(7).reduce((table, index) => {
    const input = index + 1;
    return table | (parity(choice & (input | (LOWMC_SBOX[input] << 3))) << index);
  }, 0),
);

class Wires {
  readonly one: Form;
  private readonly loose: number;
  private readonly count: number;

  constructor(private readonly parameters: LowmcParameters) {
    this.loose = parameters.keyBits + parameters.blockBits;
    this.count = this.loose + 6 * parameters.sboxes * parameters.rounds;
    this.one = 1n << BigInt(this.count);
  }

  key = (bit: number): Form => 1n << BigInt(bit);
  plaintext = (bit: number): Form => this.key(this.parameters.keyBits + bit);
  sboxInput = (round: number, bit: number): Form =>
    this.key(this.loose + 6 * this.parameters.sboxes * round + bit);
  sboxOutput = (round: number, bit: number): Form => this.sboxInput(round, 3 * this.parameters.sboxes + bit);

  toSum(form: Form): Sum {
    const { sboxes, rounds } = this.parameters;
    const bits = toBits(form, this.count + 1);
    const triple = (at: number) => bits[at] + 2 * bits[at + 1] + 4 * bits[at + 2];
    const terms = new Map<number, number>();
    for (let wire = 0; wire < this.loose; wire++) if (bits[wire]) terms.set(wire, 1);
    for (let sbox = 0; sbox < sboxes * rounds; sbox++) {
      const inputs = this.loose + 6 * sboxes * Math.floor(sbox / sboxes) + 3 * (sbox % sboxes);
      const table = TRUTH_TABLES[triple(inputs) + 8 * triple(inputs + 3 * sboxes)];
      if (table) terms.set(this.loose + sbox, table);
    }
    return { terms, flip: BigInt(bits[this.count]) };
  }
}

/** Forms that are known to be zero, in row echelon form with the oldest wire as each one's pivot. */
class Relations {
  private readonly rows: { pivot: Form; relation: Form }[] = [];

  /** An equal form that leans on newer wires, of which a late form needs far fewer. */
  rewrite(form: Form): Form {
    for (const { pivot, relation } of this.rows) if (form & pivot) form ^= relation;
    return form;
  }

  add(zero: Form): void {
    const relation = this.rewrite(zero);
    this.rows.push({ pivot: relation & -relation, relation });
  }
}

/** For each round the sums of its S-boxes' input bits, and then those of the ciphertext's bits. */
function layers(parameters: LowmcParameters): Sum[][] {
  const { blockBits, keyBits, sboxes, rounds } = parameters;
  const { linearLayers, roundConstants, keyMatrices } = lowmcConstants(parameters);
  const wires = new Wires(parameters);
  const relations = new Relations();
  const lightest = (form: Form) => {
    const [plain, rewritten] = [form, relations.rewrite(form)].map((candidate) => wires.toSum(candidate));
    return rewritten.terms.size < plain.terms.size ? rewritten : plain;
  };
  const select = (row: BitRow, forms: Form[]) =>
    forms.reduce((sum, form, index) => (bitAt(row, index) ? sum ^ form : sum), 0n);

  const key = range(keyBits).map(wires.key);
  let state = range(blockBits).map((bit) => wires.plaintext(bit) ^ select(keyMatrices[0][bit], key));
  const sums: Sum[][] = [];
  for (const round of range(rounds)) {
    const inputs = state.slice(0, 3 * sboxes);
    sums.push(inputs.map(lightest));
    for (const [bit, form] of inputs.entries()) relations.add(form ^ wires.sboxInput(round, bit));

    const substituted = state.map((form, bit) => (bit < 3 * sboxes ? wires.sboxOutput(round, bit) : form));
    const constant = toBits(roundConstants[round], blockBits);
    state = linearLayers[round].map(
      (row, bit) =>
        select(row, substituted) ^
        select(keyMatrices[round + 1][bit], key) ^
        (constant[bit] ? wires.one : 0n),
    );
  }
  return [...sums, state.map(lightest)];
}

function encodeGroup(sums: Sum[], stride: number): bigint[] {
  const inLanes = (value: (sum: Sum) => number | bigint) =>
    sums.reduceRight((word, sum) => (word << BigInt(stride)) | BigInt(value(sum)), 0n);
  const sources = [...new Set(sums.flatMap(({ terms }) => [...terms.keys()]))];
  const first = Math.min(...sources);
  const count = Math.max(...sources) + 1 - first;
  return [
    BigInt(sums.length),
    inLanes(({ terms }) => bitLength(terms.size)),
    inLanes(({ flip }) => flip),
    BigInt(first),
    BigInt(count),
    ...range(count).map((index) => inLanes(({ terms }) => terms.get(first + index) ?? 0)),
  ];
}

/** The bits per lane, and each group's entries in the descriptor. */
export function lowmcPlan(parameters: LowmcParameters): { stride: number; groups: bigint[][] } {
  const sums = layers(parameters);
  const stride = sums
    .flat()
    .reduce((most, { terms }) => Math.max(most, bitLength(terms.size)), TRUTH_TABLE_BITS);
  const lanes = Math.floor(FIELD_BITS / stride);
  const groups = sums.flatMap((layer) =>
    range(Math.ceil(layer.length / lanes)).map((group) =>
      encodeGroup(layer.slice(group * lanes, (group + 1) * lanes), stride),
    ),
  );
  return { stride, groups };
}
