/** The package's own copy of the verifier, which `npm run build` puts beside this file. */

import { KeyproofError } from "../errors.ts";
import { nodeFiles } from "./node-files.ts";
import type { Verdict } from "./verdict.ts";
import { type VerifyOptions, verifyWith } from "./verify.ts";

let code: WebAssembly.Module | undefined;

async function load(): Promise<BufferSource> {
  const url = new URL("./verify.wasm", import.meta.url);
  const fs = nodeFiles();
  if (fs?.existsSync(url)) return fs.readFileSync(url);
  const response = fs ? undefined : await fetch(url);
  if (response?.ok) return response.arrayBuffer();
  throw new KeyproofError(
    "verify.wasm is missing: in keyproof's checkout, run scripts/build-page before `npm pack`",
  );
}

/**
 * Checks a proof with the command's own verifier. A bad proof or file gives a refusal, and only a
 * mistake in the call throws. It keeps its thread busy, so in a browser call it from a worker.
 */
export async function verify(options: VerifyOptions): Promise<Verdict> {
  code ??= await WebAssembly.compile(await load());
  return verifyWith(code, options);
}
