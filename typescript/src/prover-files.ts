/** Reads a circuit's files, in Node and in browsers. */

import { bytesToNumberLE } from "@noble/curves/utils.js";
import { KeyproofError, quoted } from "./errors.ts";

/** A file's bytes, its path in Node, or its URL in a browser. */
export type FileSource = Uint8Array | string;

/** What a proving key and a witness generator must agree on. */
export interface Dimensions {
  modulus: bigint;
  wires: number;
}

/** What messages call a file. The end of a long path says the most. */
export function describeFile(kind: string, file: FileSource): string {
  return typeof file === "string" ? `the ${kind} ${quoted(file.slice(-60))}` : `the ${kind}`;
}

// Not an import, which a bundler would try to resolve for the browser.
const nodeFiles = () => globalThis.process?.getBuiltinModule?.("node:fs/promises");

export async function readBytes(kind: string, file: FileSource, signal?: AbortSignal): Promise<Uint8Array> {
  if (file instanceof Uint8Array) return file;
  if (typeof file !== "string") throw new KeyproofError(`the ${kind} must be bytes, a path or a URL`);
  try {
    const files = nodeFiles();
    if (files) return new Uint8Array((await files.readFile(file, { signal })) as Uint8Array);
    const response = await fetch(file, { signal });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    signal?.throwIfAborted();
    const { code, message } = cause as Error & { code?: string };
    throw new KeyproofError(`cannot read ${describeFile(kind, file)}: ${code ?? message}`, { cause });
  }
}

/** Node reads no file of 2 GiB into one buffer, but snarkjs can read it in parts. */
export async function isTooLargeToHold(file: FileSource): Promise<boolean> {
  if (typeof file !== "string") return false;
  const status = await nodeFiles()
    ?.stat(file)
    .catch(() => undefined);
  return (status?.size ?? 0) >= 2 ** 31;
}

const MAGIC = 0x79656b7a;
const [PROTOCOL_SECTION, HEADER_SECTION, GROTH16] = [1, 2, 1];

/** Reads the header of a `.zkey`, which errors call `name`. */
export function zkeyDimensions(zkey: Uint8Array, name: string): Dimensions {
  const view = new DataView(zkey.buffer, zkey.byteOffset, zkey.length);
  const word = (at: number) => view.getUint32(at, true);
  try {
    if (word(0) === MAGIC) {
      const sections = new Map<number, number>();
      let at = 12;
      for (let left = word(8); left > 0; left--) {
        sections.set(word(at), at + 12);
        at += 12 + Number(view.getBigUint64(at + 4, true));
      }
      const [protocol, header] = [sections.get(PROTOCOL_SECTION), sections.get(HEADER_SECTION)];
      if (at <= zkey.length && protocol && header && word(protocol) === GROTH16) {
        // The base field's size and prime, the scalar field's, and the number of wires.
        const start = header + 8 + word(header);
        const end = start + word(start - 4);
        return { wires: word(end), modulus: bytesToNumberLE(zkey.subarray(start, end)) };
      }
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw new KeyproofError(`${name} is not a Groth16 proving key, or is cut short`);
}
