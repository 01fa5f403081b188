import { Field, FpInvertBatch } from "@noble/curves/abstract/modular.js";
import { bytesToNumberLE, numberToBytesLE } from "@noble/curves/utils.js";
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { KeyproofError } from "../errors.ts";
import { CURVES, SCALAR_MODULUS } from "../field.ts";
import type { VerifyingKey } from "../groth16.ts";
import { range } from "../integers.ts";
import { importSnarkjs, withWorkers } from "../snarkjs.ts";
import { type R1cs, readR1cs } from "./r1cs.ts";

/** What {@link insecureSetup} returns. */
export interface InsecureKeys {
  /** The proving key: the bytes of a `.zkey` file. */
  zkey: Uint8Array;
  /** Its verifying key. */
  verifyingKey: VerifyingKey;
}

/** The part of snarkjs's WebAssembly curves that is used here. Elements are bytes in Montgomery form. */
interface WasmGroup {
  g: Uint8Array;
  zero: Uint8Array;
  F: { n8: number };
  add(left: Uint8Array, right: Uint8Array): Uint8Array;
  batchToAffine(points: Uint8Array): Promise<Uint8Array>;
}

interface WasmCurve {
  q: bigint;
  G1: WasmGroup;
  G2: WasmGroup;
  Fr: { w: Uint8Array[]; toObject(element: Uint8Array): bigint };
}

const SCALAR_BYTES = 32;
const GROTH16 = 1;

const u32 = (value: number) => numberToBytesLE(value, 4);

/** Multiplies the group's generator by many scalars, from a table of one byte's multiples at each place. */
async function generatorMultiplier(group: WasmGroup): Promise<(scalars: bigint[]) => Promise<Uint8Array>> {
  const toAffine = async (points: Uint8Array[]) =>
    points.length ? group.batchToAffine(new Uint8Array(Buffer.concat(points))) : new Uint8Array();
  const multiples: Uint8Array[] = [];
  for (let base = group.g; multiples.length < 256 * SCALAR_BYTES;) {
    let multiple = group.zero;
    for (let byte = 0; byte < 256; byte++, multiple = group.add(multiple, base)) multiples.push(multiple);
    base = multiple;
  }
  const table = await toAffine(multiples);
  const size = 2 * group.F.n8;
  const entry = (index: number) => table.subarray(index * size, (index + 1) * size);
  const multiply = (scalar: bigint) =>
    numberToBytesLE(scalar, SCALAR_BYTES).reduce(
      (sum, byte, place) => (byte ? group.add(sum, entry(256 * place + byte)) : sum),
      group.zero,
    );
  return (scalars) => toAffine(scalars.map(multiply));
}

/** The value at `tau` of each Lagrange polynomial of the 2^power-th roots of unity. */
function lagrange(curve: WasmCurve, modulus: bigint, power: number, tau: bigint): bigint[] {
  const field = Field(modulus);
  const size = 2 ** power;
  const root = curve.Fr.toObject(curve.Fr.w[power]);
  const points = [1n];
  while (points.length < size) points.push(field.mul(points[points.length - 1], root));
  const scale = field.div(field.sub(field.pow(tau, BigInt(size)), 1n), BigInt(size));
  const gaps = points.map((point) => field.sub(tau, point));
  return FpInvertBatch(field, gaps, true).map((inverse, index) => field.mul(scale, inverse * points[index]));
}

/** The entries of A and B, which snarkjs stores multiplied by the Montgomery factor twice. */
function coefficientSection(rows: R1cs["constraints"], modulus: bigint): Uint8Array {
  const entryBytes = 12 + SCALAR_BYTES;
  const count = rows.reduce((sum, [a, b]) => sum + a.length + b.length, 0);
  const section = Buffer.alloc(4 + count * entryBytes);
  let at = section.writeUInt32LE(count);
  for (const [row, [a, b]] of rows.entries()) {
    for (const [matrix, combination] of [a, b].entries()) {
      for (const { wire, coefficient } of combination) {
        for (const word of [matrix, row, wire]) at = section.writeUInt32LE(word, at);
        const stored = ((coefficient << 512n) % modulus).toString(16).padStart(2 * SCALAR_BYTES, "0");
        at += Buffer.from(stored, "hex").reverse().copy(section, at);
      }
    }
  }
  return section;
}

async function zkeySections(curve: WasmCurve, r1cs: R1cs): Promise<Uint8Array[]> {
  const { modulus, wires, publicSignals } = r1cs;
  const field = Field(modulus);
  const [tau, alpha, beta, delta] = range(4).map(() => bytesToNumberLE(randomBytes(64)) % modulus);

  // One more row for each public wire keeps their polynomials independent, which binds unused inputs.
  const rows = [...r1cs.constraints];
  for (const wire of range(publicSignals + 1)) rows.push([[{ wire, coefficient: 1n }], [], []]);
  const power = Math.ceil(Math.log2(rows.length));
  const basis = lagrange(curve, modulus, power, tau);
  const [a, b, c] = range(3).map((matrix) => {
    const sums = new Array<bigint>(wires).fill(0n);
    for (const [index, row] of rows.entries()) {
      for (const { wire, coefficient } of row[matrix]) sums[wire] += coefficient * basis[index];
    }
    return sums.map((sum) => sum % modulus);
  });
  const combined = range(wires).map((wire) => (beta * a[wire] + alpha * b[wire] + c[wire]) % modulus);
  // snarkjs evaluates the quotient on the odd points of the domain of twice the size.
  const quotient = lagrange(curve, modulus, power + 1, tau).filter((_, index) => index % 2 === 1);
  const inverseDelta = field.inv(delta);
  const overDelta = (values: bigint[]) => values.map((value) => field.mul(value, inverseDelta));

  const g1 = await generatorMultiplier(curve.G1);
  const g2 = await generatorMultiplier(curve.G2);
  const baseBytes = curve.G1.F.n8;
  const gamma = 1n;
  const header = Buffer.concat([
    ...[u32(baseBytes), numberToBytesLE(curve.q, baseBytes)],
    ...[u32(SCALAR_BYTES), numberToBytesLE(modulus, SCALAR_BYTES)],
    ...[u32(wires), u32(publicSignals), u32(2 ** power)],
    ...[await g1([alpha, beta]), await g2([beta, gamma]), await g1([delta]), await g2([delta])],
  ]);
  const emptyTranscript = new Uint8Array(64 + 4);
  return [
    u32(GROTH16),
    header,
    await g1(combined.slice(0, publicSignals + 1)),
    coefficientSection(rows, modulus),
    await g1(a),
    await g1(b),
    await g2(b),
    await g1(overDelta(combined.slice(publicSignals + 1))),
    await g1(overDelta(quotient)),
    emptyTranscript,
  ];
}

/**
 * INSECURE: Groth16 keys for tests and demonstrations, made in seconds with no ceremony. This one
 * process knows every secret of the setup, and the key has no transcript that anyone could check.
 *
 * @param r1csFile The path or the bytes of an `.r1cs` file.
 */
export async function insecureSetup(r1csFile: Uint8Array | string): Promise<InsecureKeys> {
  const r1cs = readR1cs(typeof r1csFile === "string" ? await readFile(r1csFile) : r1csFile);
  if (!CURVES.some((curve) => SCALAR_MODULUS[curve] === r1cs.modulus)) {
    throw new KeyproofError("the circuit is on neither bn254 nor bls12-381");
  }
  const snarkjs = await importSnarkjs();
  const { curves } = snarkjs as unknown as { curves: { getCurveFromR(modulus: bigint): Promise<WasmCurve> } };
  return withWorkers(async () => {
    const sections = await zkeySections(await curves.getCurveFromR(r1cs.modulus), r1cs);
    const framed = sections.flatMap((body, index) => [u32(index + 1), numberToBytesLE(body.length, 8), body]);
    const zkey = new Uint8Array(
      Buffer.concat([Buffer.from("zkey"), u32(1), u32(sections.length), ...framed]),
    );
    return { zkey, verifyingKey: (await snarkjs.zKey.exportVerificationKey(zkey)) as VerifyingKey };
  });
}
