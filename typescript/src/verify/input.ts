/** Files that the verifier reads in slices. It cannot wait for a promise, so every read is synchronous. */

import { KeyproofError } from "../errors.ts";
import { nodeFiles } from "./node-files.ts";

/** Bytes, a Blob or File or, in Node.js, a path. Outside a worker a Blob is read into memory whole. */
export type Input = Uint8Array | Blob | string;

export interface Slices {
  size: number;
  /** At least one byte from `offset`, if that is below `size`, and at most `length`. */
  read(offset: number, length: number): Uint8Array;
}

interface SyncReader {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

declare const FileReaderSync: (new () => SyncReader) | undefined;

const SLICE_BYTES = 1 << 22;
const BALLAST_BYTES = 1 << 26;

export function inMemory(bytes: Uint8Array): Slices {
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

/** Fetching a slice is slow to start, so the last one is kept. */
function buffered(size: number, fetch: (offset: number) => Uint8Array): Slices {
  let held: { start: number; bytes: Uint8Array } = { start: 0, bytes: new Uint8Array() };
  const read = (offset: number, length: number) => {
    if (offset < held.start || offset >= held.start + held.bytes.length) {
      held = { start: offset, bytes: fetch(offset) };
    }
    return held.bytes.subarray(offset - held.start, offset - held.start + length);
  };
  return { size, read };
}

function onDisk(path: string): Slices {
  const fs = nodeFiles();
  if (!fs) throw new KeyproofError("a path needs Node.js: give a File, a Blob or a Uint8Array");
  const about = fs.statSync(path);
  if (!about.isFile()) throw new KeyproofError("a path must name a plain file");
  const slice = new Uint8Array(SLICE_BYTES);
  // Nothing says when a verdict is done with, so no descriptor is held.
  return buffered(about.size, (position) => {
    const descriptor = fs.openSync(path, "r");
    try {
      return slice.subarray(0, fs.readSync(descriptor, slice, { position }));
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/**
 * Chromium frees a slice only at a full collection, and in a worker that never yields it starts too
 * few: without more, it holds most of the file. A large buffer that is never touched takes no
 * memory, and hastens the next one.
 */
function sliced(blob: Blob, reader: SyncReader): Slices {
  const ballast: ArrayBuffer[] = [];
  return buffered(blob.size, (offset) => {
    if (offset >= SLICE_BYTES) ballast[0] = new ArrayBuffer(BALLAST_BYTES);
    return new Uint8Array(reader.readAsArrayBuffer(blob.slice(offset, offset + SLICE_BYTES)));
  });
}

export async function open(input: Input, what: string): Promise<Slices> {
  if (typeof input === "string") return onDisk(input);
  if (input instanceof Uint8Array) return inMemory(input);
  if (!(input instanceof Blob)) throw new KeyproofError(`${what} must be a Uint8Array, a Blob or a path`);
  if (typeof FileReaderSync === "undefined") return inMemory(new Uint8Array(await input.arrayBuffer()));
  return sliced(input, new FileReaderSync());
}
