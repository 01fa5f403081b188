/** One instance of the WebAssembly verifier, which checks one proof. `page/wasm` is the other half. */

import { hexToBytes } from "@noble/hashes/utils.js";
import { KeyproofError } from "../errors.ts";
import type { Slices } from "./input.ts";
import type { DisclosedDocument, Part, Progress, Refusal, Valid, Verdict } from "./verdict.ts";

/** In the order in which the verifier numbers them. */
export type Inputs = [proof: Slices, file?: Slices, challenge?: Slices, identity?: Slices];

interface Exports {
  memory: WebAssembly.Memory;
  keyproof_verify(): void;
  keyproof_read(member: number, limit: number): void;
}

type HexPart = { start: number; hex: string };
type ValidReply = Omit<Valid, "documents" | "passage" | "read"> & {
  documents: (Omit<DisclosedDocument, "name" | "nameParts"> & { nameParts: HexPart[] })[];
  passage: HexPart | null;
};

const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });

const toPart = ({ start, hex }: HexPart): Part => ({ start, bytes: hexToBytes(hex) });

function toDocument(reply: ValidReply["documents"][number]): DisclosedDocument {
  const nameParts = reply.nameParts.map(toPart);
  const first = nameParts.at(0)?.bytes ?? new Uint8Array();
  return { ...reply, nameParts, name: first.length === reply.nameLength ? UTF8.decode(first) : null };
}

function failure(error: Error): Refusal {
  return { verdict: "unchecked", cause: "failed", detail: error.message, claim: null, fileIdentity: null };
}

export async function run(
  code: WebAssembly.Module,
  inputs: Inputs,
  onProgress?: (progress: Progress) => void,
): Promise<Verdict> {
  let reply: unknown;
  let progress: Progress;
  let takePiece: Parameters<Valid["read"]>[0] | undefined;
  // A pointer past 2 GB arrives as a negative number.
  const view = (at: number, length: number) => new Uint8Array(wasm.memory.buffer, at >>> 0, length >>> 0);
  const host = {
    size: (input: number) => inputs[input]?.size ?? -1,
    read(input: number, offset: number, into: number, length: number): number {
      try {
        const bytes = inputs[input]!.read(offset, length);
        view(into, length).set(bytes);
        return bytes.length;
      } catch {
        return -1;
      }
    },
    begin(stage: number, length: number, total: number, inBytes: number) {
      progress = {
        stage: UTF8.decode(view(stage, length)),
        done: 0,
        total,
        unit: inBytes ? "bytes" : "steps",
      };
      onProgress?.(progress);
    },
    advance(amount: number) {
      progress = { ...progress, done: progress.done + amount };
      onProgress?.(progress);
    },
    piece(member: number, start: number, at: number, length: number) {
      takePiece?.(member, { start, bytes: view(at, length).slice() });
    },
    answer(at: number, length: number) {
      reply = JSON.parse(UTF8.decode(view(at, length)));
    },
  };
  const wasm = (await WebAssembly.instantiate(code, { host })).exports as unknown as Exports;

  /** A panic answers with its reason and then traps. Running out of memory only traps. */
  function ask<Reply>(call: () => void): Reply | Refusal {
    reply = undefined;
    try {
      call();
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      return (reply as Refusal | undefined)?.cause ? (reply as Refusal) : failure(error);
    }
    return reply as Reply;
  }

  const verdict = ask<ValidReply>(() => wasm.keyproof_verify());
  if (verdict.verdict !== "valid") return verdict;
  const members = new Set(verdict.documents.map(({ member }) => member));
  const read: Valid["read"] = (take, { member, limit = Infinity } = {}) => {
    if (member !== undefined && !members.has(member)) throw new KeyproofError("that member is not disclosed");
    if (!(limit >= 0)) throw new KeyproofError("limit must be a number of bytes");
    // An exception does not unwind Rust's stack, so an instance that one has crossed stays shut.
    if (takePiece) throw new KeyproofError("an earlier read did not return: verify again");
    if (members.size === 0) return;
    takePiece = take;
    const refusal = ask<null>(() => wasm.keyproof_read(member ?? -1, limit));
    takePiece = undefined;
    if (refusal) throw new KeyproofError(refusal.detail);
  };
  const passage = verdict.passage && toPart(verdict.passage);
  return { ...verdict, documents: verdict.documents.map(toDocument), passage, read };
}
