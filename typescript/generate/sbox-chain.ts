/** The linear forms that circuits/core/sbox.circom multiplies to pin an S-box, in one field. */

import { Field } from "@noble/curves/abstract/modular.js";
import { bytesToNumberBE } from "@noble/curves/utils.js";
import { keccak_256 } from "@noble/hashes/sha3.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { range, toBits } from "../src/integers.ts";

/** A square S-box, and for each form the inputs on whose rows it vanishes. */
export interface Chain {
  table: readonly number[];
  batches: number[][];
}

const dot = (left: bigint[], right: bigint[]) =>
  right.reduce((sum, value, index) => sum + value * left[index], 0n);

/** A solution of `rows` x = 0 whose free coordinates come from `draw`. */
function solve(rows: bigint[][], width: number, modulus: bigint, draw: () => bigint): bigint[] {
  const field = Field(modulus);
  const pivots = new Map<number, bigint[]>();
  for (let row of rows) {
    for (const [column, pivot] of pivots) {
      const factor = row[column];
      row = row.map((value, index) => field.create(value - factor * pivot[index]));
    }
    const column = row.findIndex((value) => value !== 0n);
    if (column < 0) continue;
    const scale = field.inv(row[column]);
    pivots.set(
      column,
      row.map((value) => field.mul(value, scale)),
    );
  }
  const solution = range(width).map((column) => (pivots.has(column) ? 0n : draw()));
  for (const [column, pivot] of [...pivots].reverse()) solution[column] = field.create(-dot(pivot, solution));
  return solution;
}

/** What the next form is linear in: 1, the pair's bits, and the products of the forms so far. */
function terms(forms: bigint[][], bits: number, input: number, output: number, modulus: bigint): bigint[] {
  const values = [1, ...toBits(BigInt(input | (output << bits)), 2 * bits)].map(BigInt);
  let product = 1n;
  for (const [index, form] of forms.entries()) {
    product = (product * dot(form, values)) % modulus;
    if (index > 0) values.push(product);
  }
  return values;
}

/** Throws unless the product of the forms is zero on the table's rows and on no other pair. */
export function checkChain(table: readonly number[], forms: bigint[][], modulus: bigint): void {
  const bits = Math.log2(table.length);
  // Each form's part in the bits is a sum of an input's share and an output's, found once.
  const shares = (offset: number) =>
    forms.map((form) =>
      range(table.length).map((value) => dot(form.slice(offset), toBits(BigInt(value), bits).map(BigInt))),
    );
  const [inputShares, outputShares] = [shares(1), shares(1 + bits)];
  const productCoefficients = forms.map((form) => form.slice(1 + 2 * bits));
  for (const input of range(table.length)) {
    for (const output of range(table.length)) {
      const products: bigint[] = [];
      let product = 1n;
      for (const [index, form] of forms.entries()) {
        const value = form[0] + inputShares[index][input] + outputShares[index][output];
        product = (product * (value + dot(productCoefficients[index], products))) % modulus;
        if (index > 0) products.push(product);
      }
      if ((product === 0n) !== (table[input] === output)) {
        throw new Error(`the S-box chain is wrong on input ${input} with output ${output}`);
      }
    }
  }
}

/** The free coefficients are hashes of a counter, so the forms are the same on every run. */
export function chainForms({ table, batches }: Chain, modulus: bigint): bigint[][] {
  const bits = Math.log2(table.length);
  let counter = 0;
  const draw = () => bytesToNumberBE(keccak_256(utf8ToBytes(`keyproof S-box chain ${counter++}`))) % modulus;
  const forms: bigint[][] = [];
  for (const batch of batches) {
    const rows = batch.map((input) => terms(forms, bits, input, table[input], modulus));
    forms.push(solve(rows, rows[0].length, modulus, draw));
  }
  checkChain(table, forms, modulus);
  return forms;
}
