import { KeyproofError } from "./errors.ts";
import { type Curve, curveNamed, CURVES, SCALAR_MODULUS } from "./field.ts";
import type { Proof } from "./groth16.ts";
import { checkedOptions } from "./options.ts";
import { describeFile, isTooLargeToHold, readBytes, zkeyDimensions } from "./prover-files.ts";
import { decimalInput, type ProverInput } from "./signals.ts";
import { importSnarkjs, withWorkers } from "./snarkjs.ts";
import { checkInput, inspectGenerator } from "./witness-generator.ts";

/** What {@link prove} needs of a circuit. A file is its bytes, a path in Node, or a URL in a browser. */
export interface ProverFiles {
  /** The curve that the circuit was compiled for. */
  curve: Curve;
  /** circom's witness generator. */
  wasm: Uint8Array | string;
  /** snarkjs's proving key. */
  zkey: Uint8Array | string;
  /**
   * circom's `.sym` file, read only to name a missing input, since the `.wasm` holds no names. Unless
   * it is given, `main.sym` is looked for beside the folder of `main_js/main.wasm`.
   */
  sym?: Uint8Array | string;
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
  /** Stops the proof at its next step. The call ends its workers, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** What {@link prove} returns. */
export interface ProveResult {
  /** Plain JSON, to send to the verifier. */
  proof: Proof;
  /** What was proved. A verifier computes its own, and never takes these on trust. */
  publicSignals: bigint[];
}

/** A circuit's files, read once. It holds no workers between proofs, so there is nothing to close. */
export interface Prover {
  /** As {@link prove}. */
  prove(input: ProverInput, options?: ProveOptions): Promise<ProveResult>;
}

/** Lines of snarkjs's log that come while its workers are idle, so that throwing there strands no task. */
const BETWEEN_TASKS = /^(Reading \w+( Points)?|Building ABC|Join ABC)$/;

/** Lines of snarkjs's log that start a step. */
const MILESTONES = new Map<string, ProveProgress>([
  ["Building ABC", { step: "polynomials", fraction: 0.25 }],
  ["Reading A Points", { step: "points", fraction: 0.5 }],
  ["Reading B2 Points", { step: "points", fraction: 0.6 }],
  ["Reading H Points", { step: "points", fraction: 0.75 }],
]);

async function readSym({ wasm, sym }: ProverFiles): Promise<string> {
  const text = async (file: Uint8Array | string) => new TextDecoder().decode(await readBytes(".sym", file));
  if (sym !== undefined) return text(sym);
  const folder = typeof wasm === "string" && /^(.*)_js[/\\][^/\\]+$/.exec(wasm);
  return folder ? text(`${folder[1]}.sym`).catch(() => "") : "";
}

/**
 * Reads a circuit's files once, for many proofs.
 *
 * @throws KeyproofError if a file is damaged, or the two differ in their curve or their size.
 */
export async function loadProver(
  files: ProverFiles,
  options: Pick<ProveOptions, "signal"> = {},
): Promise<Prover> {
  const { signal } = checkedOptions(options, "signal");
  signal?.throwIfAborted();
  const curve = curveNamed(files.curve);
  const snarkjs = await importSnarkjs();
  const [wasmName, zkeyName] = [describeFile(".wasm", files.wasm), describeFile(".zkey", files.zkey)];
  const mismatch = (evidence: string) =>
    new KeyproofError(`${zkeyName} and ${wasmName} are not of one circuit: ${evidence}`);

  const wasm = await readBytes(".wasm", files.wasm, signal);
  const generator = await inspectGenerator(wasm, wasmName);
  const zkey = (await isTooLargeToHold(files.zkey))
    ? files.zkey
    : await readBytes(".zkey", files.zkey, signal);
  if (typeof zkey !== "string") {
    const { modulus, wires } = zkeyDimensions(zkey, zkeyName);
    if (modulus !== generator.modulus) throw mismatch("they are on different curves");
    if (wires !== generator.wires) throw mismatch(`they have ${wires} and ${generator.wires} wires`);
  }
  const actual = CURVES.find((curve) => SCALAR_MODULUS[curve] === generator.modulus);
  if (actual !== curve)
    throw new KeyproofError(`the circuit is on ${actual ?? "another curve"}, not ${curve}`);

  let verifyingKey: unknown;
  return {
    async prove(input, options = {}) {
      const { onProgress, signal } = checkedOptions(options, "onProgress", "signal");
      const signals = decimalInput(input, curve);
      await checkInput(generator, signals, () => readSym(files));
      const debug = (line: string) => {
        const milestone = MILESTONES.get(line);
        if (milestone) onProgress?.(milestone);
        if (BETWEEN_TASKS.test(line)) signal?.throwIfAborted();
      };
      const { proof, publicSignals } = await withWorkers(async () => {
        onProgress?.({ step: "witness", fraction: 0 });
        const witness = { type: "mem", data: new Uint8Array() };
        await snarkjs.wtns.calculate(signals, wasm, witness).catch((cause: Error) => {
          // circom names templates and lines, and no values.
          throw new KeyproofError(`the circuit refuses this input: ${cause.message.trim()}`, { cause });
        });
        signal?.throwIfAborted();
        const logger = { debug, info: debug, warn: debug, error: debug };
        const result = await snarkjs.groth16.prove(zkey, witness.data, logger);
        verifyingKey ??= await snarkjs.zKey.exportVerificationKey(zkey);
        if (!(await snarkjs.groth16.verify(verifyingKey, result.publicSignals, result.proof))) {
          throw mismatch("their proof does not verify");
        }
        return result;
      }, signal);
      signal?.throwIfAborted();
      onProgress?.({ step: "done", fraction: 1 });
      return { proof, publicSignals: publicSignals.map(BigInt) };
    },
  };
}

/**
 * Makes a Groth16 proof with snarkjs, which must be installed, verifies it, and ends the workers that
 * it starts. Calls run one after another, each on all cores. Use only a proving key that you trust: a
 * crafted one can make the proof leak the input.
 */
export async function prove(
  files: ProverFiles,
  input: ProverInput,
  options: ProveOptions = {},
): Promise<ProveResult> {
  const { signal } = checkedOptions(options, "onProgress", "signal");
  const signals = decimalInput(input, files.curve);
  return (await loadProver(files, { signal })).prove(signals, options);
}
