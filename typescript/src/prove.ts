import { KeyproofError } from "./errors.ts";
import { type Curve, curveNamed } from "./field.ts";
import type { Proof } from "./groth16.ts";
import { checkedOptions } from "./options.ts";
import { type CircuitInput, decimalInput } from "./signals.ts";
import { importSnarkjs, withWorkers } from "./snarkjs.ts";

/** What {@link prove} needs of a circuit. A file is its bytes, a path in Node, or a URL in a browser. */
export interface ProverFiles {
  /** The curve that the circuit was compiled for. */
  curve: Curve;
  /** circom's witness generator. */
  wasm: Uint8Array | string;
  /** snarkjs's proving key. */
  zkey: Uint8Array | string;
}

/** How far {@link prove} has come. */
export interface ProveProgress {
  /** The step that starts now. More may be added. */
  step: "witness" | "polynomials" | "points" | "done";
  /** Roughly what fraction of the work is done, from 0 to 1. */
  fraction: number;
}

/** What {@link prove} may be told. */
export interface ProveOptions {
  /** Called a few times in each proof. */
  onProgress?: (progress: ProveProgress) => void;
}

/** What {@link prove} returns. */
export interface ProveResult {
  /** Plain JSON, to send to the verifier. */
  proof: Proof;
  /** What was proved. A verifier computes its own, and never takes these on trust. */
  publicSignals: bigint[];
}

/** Lines of snarkjs's log that start a step. */
const MILESTONES = new Map<string, ProveProgress>([
  ["Building ABC", { step: "polynomials", fraction: 0.25 }],
  ["Reading A Points", { step: "points", fraction: 0.5 }],
  ["Reading B2 Points", { step: "points", fraction: 0.6 }],
  ["Reading H Points", { step: "points", fraction: 0.75 }],
]);

/**
 * Makes a Groth16 proof with snarkjs, which must be installed, and ends the workers that it starts.
 * Calls run one after another, each on all cores. Use only a proving key that you trust: a crafted
 * one can make the proof leak the input.
 */
export async function prove(
  { curve, wasm, zkey }: ProverFiles,
  input: CircuitInput,
  options: ProveOptions = {},
): Promise<ProveResult> {
  const { onProgress } = checkedOptions(options, "onProgress");
  const signals = decimalInput(input, curve);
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
