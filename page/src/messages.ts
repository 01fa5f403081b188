/** What the page and its worker say to each other. */

import type {
  DisclosedDocument,
  Part,
  Progress,
  Refusal,
  Valid,
} from "../../typescript/src/verify/verdict.ts";

/** What the reader gave. An empty field is left out. */
export interface Given {
  proof: File;
  file?: File;
  challenge?: string;
  identity?: string;
}

/** A document, with the first of its shown bytes. */
export interface Preview extends DisclosedDocument {
  parts: Part[];
}

export type Shown = Omit<Valid, "read" | "documents"> & {
  documents: Preview[];
  /** The reader's challenge as the proof answers it, which may be without the spaces around it. */
  answered?: string;
};

/** `wasm` is in base64. A worker checks once, and then saves the members that it is asked for. */
export type Request = { check: Given; wasm: string } | { save: number };

export type Reply = { progress: Progress } | { verdict: Shown | Refusal } | { saved: Blob; member: number };
