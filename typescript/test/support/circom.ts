import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Curve, type CircuitInput, prove, type Proof, type VerifyingKey } from "../../src/index.ts";
import { compile, type CompileOptions } from "../../src/node/compile.ts";
import { insecureSetup } from "../../src/node/insecure-setup.ts";
import { packagePath } from "../../src/node/paths.ts";
import { System } from "./constraints.ts";

const scratch = mkdtempSync(join(tmpdir(), "keyproof-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A folder that goes when the tests end. */
export function scratchFolder(): string {
  return mkdtempSync(join(scratch, "test-"));
}

/** A circom file with all the templates, then `text`. */
export function withTemplates(text: string): string {
  return `pragma circom 2.1.5;\ninclude "keyproof/circuits/keyproof.circom";\n${text}`;
}

export async function compileSource(source: string, curve: Curve, options: Partial<CompileOptions> = {}) {
  const output = scratchFolder();
  const file = join(output, "main.circom");
  writeFileSync(file, source);
  return compile(file, { curve, output, libraries: [packagePath("node_modules")], ...options });
}

/** Compiles a circuit, of which `--inspect` must have nothing to say. */
export async function inspected(source: string, curve: Curve, options: Partial<CompileOptions> = {}) {
  const compiled = await compileSource(source, curve, { inspect: true, ...options });
  assert.doesNotMatch(compiled.log, /warning/i);
  return new System(compiled, curve);
}

export interface TestProver {
  zkey: Uint8Array;
  verifyingKey: VerifyingKey;
  prove: (input: CircuitInput) => Promise<{ proof: Proof; publicSignals: bigint[] }>;
}

/** Compiles a circuit and gives it an insecure setup. */
export async function testProver(source: string, curve: Curve): Promise<TestProver> {
  const { r1cs, wasm } = await compileSource(source, curve);
  const { zkey, verifyingKey } = await insecureSetup(readFileSync(r1cs));
  return { zkey, verifyingKey, prove: (input) => prove({ curve, wasm, zkey }, input) };
}
