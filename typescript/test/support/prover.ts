import { after } from "node:test";
import * as snarkjs from "snarkjs";
import { CIRCOM_PRIME } from "../../src/field.ts";
import {
  type CircuitInput,
  type Curve,
  prove,
  type ProveResult,
  type ProverFiles,
  type VerifyingKey,
} from "../../src/index.ts";
import { insecureSetup } from "../../src/node/index.ts";
import { compileSource } from "./circom.ts";

interface Workers {
  terminate(): Promise<void>;
}

// Starting a curve's workers takes longer than a small proof, so a test file keeps them to its end.
// package.test.ts checks that `prove` ends the ones that it starts itself.
const { curves } = snarkjs as unknown as { curves: { getCurveFromName(name: string): Promise<Workers> } };
const pools = await Promise.all(Object.values(CIRCOM_PRIME).map((name) => curves.getCurveFromName(name)));
after(() => Promise.all(pools.map((pool) => pool.terminate())));

interface TestProver {
  files: ProverFiles;
  verifyingKey: VerifyingKey;
  prove: (input: CircuitInput) => Promise<ProveResult>;
}

/** Compiles a circuit and gives it an insecure setup. */
export async function testProver(source: string, curve: Curve): Promise<TestProver> {
  const { r1cs, wasm } = await compileSource(source, curve);
  const { zkey, verifyingKey } = await insecureSetup(r1cs);
  const files = { curve, wasm, zkey };
  return { files, verifyingKey, prove: (input) => prove(files, input) };
}
