import { KeyproofError, quoted } from "./errors.ts";
import { type Curve, curveNamed, SCALAR_MODULUS } from "./field.ts";
import type { Proof } from "./groth16.ts";
import { toFieldElement } from "./integers.ts";
import type { CircuitInput, SignalValue } from "./signals.ts";
import { importSnarkjs, withWorkers } from "./snarkjs.ts";

/** A compiled circuit and its proving key. A file is its bytes, a path in Node, or a URL in a browser. */
export interface Prover {
  curve: Curve;
  wasm: Uint8Array | string;
  zkey: Uint8Array | string;
}

/** A step of proving, and roughly what fraction of the work came before it. */
export interface Progress {
  step: "witness" | "polynomials" | "points" | "done";
  fraction: number;
}

export interface ProveOptions {
  onProgress?: (progress: Progress) => void;
}

/** Lines of snarkjs's log that start a step. */
const MILESTONES = new Map<string, Progress>([
  ["Building ABC", { step: "polynomials", fraction: 0.25 }],
  ["Reading A Points", { step: "points", fraction: 0.5 }],
  ["Reading B2 Points", { step: "points", fraction: 0.6 }],
  ["Reading H Points", { step: "points", fraction: 0.75 }],
]);

type Decimals = string | Decimals[];

function toDecimals(value: SignalValue, modulus: bigint, name: string): Decimals {
  if (!Array.isArray(value)) return toFieldElement(value, modulus, name).toString();
  return value.map((item: SignalValue, index) => toDecimals(item, modulus, `${name}[${index}]`));
}

/** A circuit's input as decimal text, fit for `input.json`. It refuses what circom would round or reduce. */
export function inputJson(input: CircuitInput, curve: Curve): Record<string, Decimals> {
  const modulus = SCALAR_MODULUS[curveNamed(curve)];
  return Object.fromEntries(
    Object.entries(input).map(([name, value]) => [
      name,
      toDecimals(value, modulus, `signal ${quoted(name)}`),
    ]),
  );
}

/**
 * Makes a Groth16 proof with snarkjs, which must be installed, and ends the workers that it starts.
 * Calls run one after another, each on all cores. Use only a proving key that you trust: a crafted
 * one can make the proof leak the input.
 */
export async function prove(
  { curve, wasm, zkey }: Prover,
  input: CircuitInput,
  { onProgress }: ProveOptions = {},
): Promise<{ proof: Proof; publicSignals: bigint[] }> {
  const signals = inputJson(input, curve);
  const { groth16 } = await importSnarkjs();
  const debug = (line: string) => {
    const milestone = MILESTONES.get(line);
    if (milestone) onProgress?.(milestone);
  };
  const { proof, publicSignals } = await withWorkers(() => {
    onProgress?.({ step: "witness", fraction: 0 });
    return groth16.fullProve(signals, wasm, zkey, { debug, info: debug, warn: debug, error: debug });
  });
  if (curveNamed(proof.curve) !== curveNamed(curve)) {
    throw new KeyproofError(`the circuit is on ${curveNamed(proof.curve)}, not ${curveNamed(curve)}`);
  }
  onProgress?.({ step: "done", fraction: 1 });
  return { proof, publicSignals: publicSignals.map(BigInt) };
}
