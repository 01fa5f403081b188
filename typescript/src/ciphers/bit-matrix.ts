import { fromBits } from "../integers.ts";

/** A matrix over GF(2), as its rows. Column j has weight 2^j. */
export type BitMatrix = bigint[];

function parity(value: bigint): number {
  let word = 0;
  for (; value; value >>= 32n) word ^= Number(BigInt.asIntN(32, value));
  for (let shift = 16; shift; shift >>= 1) word ^= word >>> shift;
  return word & 1;
}

export function multiply(matrix: BitMatrix, vector: bigint): bigint {
  return fromBits(matrix.map((row) => parity(row & vector)));
}

/** Gaussian elimination on the low `columns` columns. With `reduced`, it clears above the pivots too. */
function pivotRows(matrix: BitMatrix, columns: number, reduced: boolean): BitMatrix {
  const rows = [...matrix];
  let found = 0;
  for (let column = 0; column < columns; column++) {
    const mask = 1n << BigInt(column);
    const pivot = rows.findIndex((row, index) => index >= found && row & mask);
    if (pivot < 0) continue;
    [rows[found], rows[pivot]] = [rows[pivot], rows[found]];
    for (let index = reduced ? 0 : found; index < rows.length; index++) {
      if (index !== found && rows[index] & mask) rows[index] ^= rows[found];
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
  const size = matrix.length;
  const augmented = matrix.map((row, index) => row | (1n << BigInt(size + index)));
  return pivotRows(augmented, size, true).map((row) => row >> BigInt(size));
}
