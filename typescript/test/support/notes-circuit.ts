/** The notes circuit, compiled and set up once, and a witness generator that lets a prover cheat. */

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as snarkjs from "snarkjs";
import type { ProverInput } from "../../src/index.ts";
import { compile, insecureSetup } from "../../src/node/index.ts";
import { packagePath } from "../../src/node/paths.ts";
import { decimalInput } from "../../src/signals.ts";
import { inspected } from "./circom.ts";
import { scratchFolder } from "./scratch.ts";

const source = 'pragma circom 2.1.5;\ninclude "keyproof/circuits/private-notes.circom";';
export const system = await inspected(source, "bn254", { pin: "private notes" });
export const { zkey, verifyingKey } = await insecureSetup(system.compiled.r1cs);

/** The same signals with no `===`, at which a generator would stop, and with none simplified away. */
async function laxGenerator(): Promise<string> {
  const folder = scratchFolder();
  cpSync(packagePath("circuits"), folder, { recursive: true });
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const file = join(folder, name);
    if (name.endsWith(".circom"))
      writeFileSync(file, readFileSync(file, "utf8").replace(/^.* === .*$/gm, ""));
  }
  // `compile` passes --O0 on, though it offers only the levels that are fit to prove with.
  const options = { curve: "bn254", outputFolder: folder, optimisation: 0 as 1 } as const;
  return (await compile(join(folder, "private-notes.circom"), options)).wasm;
}

const lax = await laxGenerator();

/** For each wire of the real circuit, its signal's number, which is its wire in the lax one. */
const signalOf = [0];
const sym = readFileSync(system.compiled.r1cs.replace(/r1cs$/, "sym"), "utf8");
for (const [, signal, wire] of sym.matchAll(/^(\d+),(\d+),/gm)) signalOf[Number(wire)] = Number(signal);
assert.equal(signalOf.length, system.r1cs.wires);

/** A `.wtns` file for the real circuit, computed from any input, whether or not the constraints hold. */
export async function forgedWitness(input: ProverInput): Promise<Uint8Array> {
  const file = { type: "mem", data: new Uint8Array() };
  await snarkjs.wtns.calculate(decimalInput(input, "bn254"), lax, file);
  const [countAt, sizeAt, valuesAt] = [60, 68, 76];
  const values = signalOf.map((signal) => file.data.subarray(valuesAt + 32 * signal).subarray(0, 32));
  const witness = Buffer.concat([file.data.subarray(0, valuesAt), ...values]);
  witness.writeUInt32LE(values.length, countAt);
  witness.writeUInt32LE(32 * values.length, sizeAt);
  return new Uint8Array(witness);
}
