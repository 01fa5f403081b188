import { KeyproofError } from "../errors.ts";
import { checkedOptions } from "../options.ts";
import { parseIdentity } from "./identity.ts";
import { inMemory, type Input, open } from "./input.ts";
import { type Inputs, run } from "./machine.ts";
import type { Progress, Verdict } from "./verdict.ts";

/** A proof, and what you expect of it. */
export interface VerifyOptions {
  /** The proof. */
  proof: Input;
  /** Your own copy of the sealed file or OpenSSL file. */
  file?: Input;
  /** The challenge that you sent, exactly. */
  challenge?: string | Uint8Array;
  /** The file's published identity, in hex. */
  identity?: string;
  /** Hears how long work is going. */
  onProgress?: (progress: Progress) => void;
}

export async function verifyWith(code: WebAssembly.Module, options: VerifyOptions): Promise<Verdict> {
  // A misspelt expectation must not go unchecked.
  checkedOptions(options, "proof", "file", "challenge", "identity", "onProgress");
  const { proof, file, challenge, identity, onProgress } = options;
  const asked = typeof challenge === "string" ? new TextEncoder().encode(challenge) : challenge;
  if (asked !== undefined && !(asked instanceof Uint8Array)) {
    throw new KeyproofError("challenge must be a string or a Uint8Array");
  }
  const inputs: Inputs = [
    await open(proof, "proof"),
    file === undefined ? undefined : await open(file, "file"),
    asked && inMemory(asked),
    identity === undefined ? undefined : inMemory(parseIdentity(identity)),
  ];
  return run(code, inputs, onProgress);
}
