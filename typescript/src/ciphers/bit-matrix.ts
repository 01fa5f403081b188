import { fromBits, range } from "../integers.ts";

/** A vector over GF(2). Bit j is bit j mod 32 of word floor(j / 32). */
export type BitRow = Uint32Array;
export type BitMatrix = BitRow[];

export const emptyRow = (bits: number): BitRow => new Uint32Array(Math.ceil(bits / 32));
export const bitAt = (row: BitRow, index: number): number => (row[index >>> 5] >>> index) & 1;

export function rowValue(row: BitRow): bigint {
  return row.reduceRight((value, word) => (value << 32n) | BigInt(word), 0n);
}

function innerProduct(left: BitRow, right: BitRow): number {
  let word = 0;
  for (let index = 0; index < left.length; index++) word ^= left[index] & right[index];
  for (let shift = 16; shift; shift >>= 1) word ^= word >>> shift;
  return word & 1;
}

export function multiply(matrix: BitMatrix, vector: bigint): bigint {
  const words = matrix[0].map((_, index) => Number(BigInt.asUintN(32, vector >> BigInt(32 * index))));
  return fromBits(matrix.map((row) => innerProduct(row, words)));
}

/** Gaussian elimination on the low `columns` columns. With `reduced`, it clears above the pivots too. */
function pivotRows(matrix: BitMatrix, columns: number, reduced: boolean): BitMatrix {
  const rows = matrix.map((row) => row.slice());
  let found = 0;
  for (let column = 0; column < columns; column++) {
    const position = rows.findIndex((row, index) => index >= found && bitAt(row, column));
    if (position < 0) continue;
    const pivot = rows[position];
    [rows[found], rows[position]] = [pivot, rows[found]];
    for (let index = reduced ? 0 : found; index < rows.length; index++) {
      const row = rows[index];
      if (row === pivot || !bitAt(row, column)) continue;
      for (let word = column >>> 5; word < row.length; word++) row[word] ^= pivot[word];
    }
    found++;
  }
  return rows.slice(0, found);
}

export function rank(matrix: BitMatrix, columns: number): number {
  return pivotRows(matrix, columns, false).length;
}

/** The inverse of a square matrix of full rank. */
export function inverse(matrix: BitMatrix): BitMatrix {
  const words = matrix[0].length;
  const augmented = range(matrix.length).map((index) => {
    const row = new Uint32Array(2 * words);
    row.set(matrix[index]);
    row[words + (index >>> 5)] = 1 << index;
    return row;
  });
  return pivotRows(augmented, matrix.length, true).map((row) => row.slice(words));
}
