/** Asks circom's witness generator what it takes, so that a mistake in an input can be named. */

import { KeyproofError, quoted } from "./errors.ts";
import { range } from "./integers.ts";
import type { Dimensions } from "./prover-files.ts";
import type { DecimalInput } from "./signals.ts";

interface Exports {
  getFieldNumLen32(): number;
  getRawPrime(): void;
  readSharedRWMemory(word: number): number;
  getWitnessSize(): number;
  getInputSize(): number;
  getInputSignalSize(hashHigh: number, hashLow: number): number;
}

export interface WitnessGenerator extends Dimensions {
  inputValues: number;
  /** How many values the input of this name holds; 0 if there is none. */
  sizeOf(name: string): number;
}

/** The inputs of this package's statements, which can be named without a `.sym` file. */
const OWN_INPUTS = ["context", "key", "keySalt", "message", "nonce", "plaintext", "plaintextSalt"];

/** A generator holds only this hash of each name: 64-bit FNV-1a. */
function nameHash(name: string): [number, number] {
  let hash = 0xcbf29ce484222325n;
  for (const index of range(name.length)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(name.charCodeAt(index))) * 0x100000001b3n);
  }
  return [Number(hash >> 32n), Number(BigInt.asUintN(32, hash))];
}

export async function inspectGenerator(wasm: Uint8Array, name: string): Promise<WitnessGenerator> {
  try {
    // This instance never computes a witness, so it calls none of its imports.
    const runtime = new Proxy({}, { get: () => () => undefined });
    const { instance } = await WebAssembly.instantiate(wasm as BufferSource, { runtime });
    const circuit = instance.exports as unknown as Exports;
    circuit.getRawPrime();
    const words = range(circuit.getFieldNumLen32()).map((word) => circuit.readSharedRWMemory(word) >>> 0);
    return {
      modulus: words.reduceRight((high, word) => (high << 32n) | BigInt(word), 0n),
      wires: circuit.getWitnessSize(),
      inputValues: circuit.getInputSize(),
      sizeOf: (name) => Math.max(0, circuit.getInputSignalSize(...nameHash(name))),
    };
  } catch (cause) {
    throw new KeyproofError(`${name} is not a witness generator from circom 2`, { cause });
  }
}

/** The main component's signals, which start a `.sym` file, without their last indices. */
function mainSignals(sym: string): string[] {
  const names: string[] = [];
  let main: string | undefined;
  for (const [, component, name] of sym.matchAll(/,(\d+),main\.(\S+?)(?:\[\d+\])*\r?$/gm)) {
    if (component !== (main ??= component)) break;
    names.push(name);
  }
  return names;
}

/** Refuses an input that is unknown, has the wrong length or is missing. `readSym` runs only for the last. */
export async function checkInput(
  generator: WitnessGenerator,
  input: DecimalInput,
  readSym: () => Promise<string>,
): Promise<void> {
  let given = 0;
  for (const [name, value] of Object.entries(input)) {
    const [size, length] = [generator.sizeOf(name), ([value] as unknown[]).flat(Infinity).length];
    if (size === length) given += size;
    else if (size === 0) throw new KeyproofError(`the circuit has no input signal ${quoted(name)}`);
    else throw new KeyproofError(`signal ${quoted(name)} must have length ${size}, not ${length}`);
  }
  if (given > generator.inputValues) throw new KeyproofError("a bus is given both whole and by its fields");
  if (given === generator.inputValues) return;

  // A bus may also be given whole, as a flat list under its own name.
  const isGiven = (name: string) => [name, name.split(/[.[]/)[0]].some((key) => Object.hasOwn(input, key));
  const declared = mainSignals(await readSym());
  const missing = [...new Set(declared.length ? declared : OWN_INPUTS)].filter(
    (name) => generator.sizeOf(name) > 0 && !isGiven(name),
  );
  throw new KeyproofError(
    missing.length
      ? `the input lacks signal ${missing.slice(0, 8).map(quoted).join(", ")}`
      : `the input has ${given} of the circuit's ${generator.inputValues} values: give circom's .sym file as \`sym\` to learn which signal is missing`,
  );
}
