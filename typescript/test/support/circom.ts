import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Curve, type CircuitInput, prove, type Proof, type VerifyingKey } from "../../src/index.ts";
import { compile, type CompileOptions } from "../../src/node/compile.ts";
import { insecureSetup } from "../../src/node/insecure-setup.ts";
import { packagePath } from "../../src/node/paths.ts";

/** A folder that goes when the tests end. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "keyproof-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function compileSource(source: string, curve: Curve, options: Partial<CompileOptions> = {}) {
  const output = scratchFolder();
  const file = join(output, "main.circom");
  writeFileSync(file, source);
  return compile(file, { curve, output, libraries: [packagePath("node_modules")], ...options });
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
