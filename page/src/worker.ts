/** Runs the verifier off the page's thread. The page cancels by ending the worker. */

import type { Part, Progress, Refusal, Valid } from "../../typescript/src/verify/verdict.ts";
import { verifyWith } from "../../typescript/src/verify/verify.ts";
import type { Given, Reply, Request, Shown } from "./messages.ts";
import { savedCopy } from "./saved-copy.ts";

/** How much the page holds of one document, and of all together. Saving gives the rest. */
const PREVIEW_BYTES = 1 << 18;
const ALL_PREVIEWS_BYTES = 1 << 24;
const PROGRESS_MS = 100;

let valid: Valid | undefined;
let lastProgress = 0;

const send = (reply: Reply) => postMessage(reply);

function onProgress(progress: Progress): void {
  if (progress.done > 0 && performance.now() - lastProgress < PROGRESS_MS) return;
  lastProgress = performance.now();
  send({ progress });
}

function refusal(cause: Refusal["cause"], error: unknown): Refusal {
  const detail = error instanceof Error ? error.message : String(error);
  return { verdict: "unchecked", cause, detail, claim: null, fileIdentity: null };
}

function withPreviews({ read, documents, ...rest }: Valid): Shown {
  const parts = new Map(documents.map(({ member }) => [member, [] as Part[]]));
  const limit = Math.min(PREVIEW_BYTES, Math.floor(ALL_PREVIEWS_BYTES / documents.length));
  read((member, part) => parts.get(member)!.push(part), { limit });
  return { ...rest, documents: documents.map((each) => ({ ...each, parts: parts.get(each.member)! })) };
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

async function check(given: Given, wasm: string): Promise<Shown | Refusal> {
  const code = await WebAssembly.compile(fromBase64(wasm));
  const answering = (challenge?: string) => verifyWith(code, { ...given, challenge, onProgress });
  // Pasting adds spaces far more often than a challenge really has them.
  let answered = given.challenge?.trim();
  let verdict = await answering(answered);
  if (verdict.verdict !== "valid" && verdict.cause === "other-challenge" && answered !== given.challenge) {
    answered = given.challenge;
    verdict = await answering(answered);
  }
  if (verdict.verdict !== "valid") return verdict;
  valid = verdict;
  return { ...withPreviews(verdict), answered };
}

function save(member: number): Blob {
  const document = valid!.documents.find((each) => each.member === member)!;
  return savedCopy(document, (take) => valid!.read((_, part) => take(part), { member }));
}

onmessage = async ({ data }: MessageEvent<Request>) => {
  try {
    if ("check" in data) send({ verdict: await check(data.check, data.wasm) });
    else send({ saved: save(data.save), member: data.save });
  } catch (error) {
    // Once a proof has passed, only a second reading of the file can go wrong.
    send({ verdict: refusal(valid ? "unreadable" : "failed", error) });
  }
};
