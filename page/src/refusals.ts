/** Each refusal in a reader's words: what is wrong, and what to do. */

import type { Cause, Claim } from "../../typescript/src/verify/verdict.ts";

export const REFUSALS: Record<Cause, [cause: string, advice: string]> = {
  "false-proof": [
    "The proof does not hold.",
    "It is forged, or was changed after it was made. Rely on nothing that came with it, and ask for a new proof.",
  ],
  "other-file": [
    "This proof is about a different sealed file.",
    "It shows nothing about the one that you chose. Make sure that you chose the file that was published. If you did, ask for a proof about that file.",
  ],
  "other-challenge": [
    "This proof does not answer your challenge.",
    "It may be old, or made for someone else. Compare the challenge above with the one that you sent, letter for letter. If they are the same, ask for a new proof.",
  ],
  "other-identity": [
    "This is not the sealed file that was published.",
    "Its identity differs from the one that you gave. Check what you pasted. If that is right, get the published file and ask for a proof about it.",
  ],
  "damaged-file": [
    "The sealed file has been changed or damaged.",
    "What is in it no longer matches its identity. Download it again from where it was published.",
  ],
  "not-a-proof": [
    "The file given as the proof is not a proof.",
    "Choose the file that you were sent, whose name usually ends in “.proof”. If it came in a zip file, unpack that first.",
  ],
  "proof-cut-short": [
    "The proof is cut short.",
    "Its download probably stopped early. Download it again, or ask for another copy.",
  ],
  "malformed-proof": [
    "The proof is damaged.",
    "It starts as a proof, but the rest cannot be read. Ask for another copy. If that fails too, try a newer version of this page.",
  ],
  "no-file": ["The sealed file is missing.", "Add the sealed file that this proof is about."],
  "file-cut-short": [
    "The sealed file is cut short.",
    "Its download probably stopped early. Download it again from where it was published.",
  ],
  "malformed-file": [
    "The file given as the sealed file is not one, or is damaged.",
    "Choose the locked file that was published, and not a document from it. If you did, download it again.",
  ],
  newer: [
    "A newer release of keyproof made one of these files.",
    "Get a newer version of this page, from a source that you trust and not from whoever sent the proof.",
  ],
  "needs-command": [
    "This kind of proof needs the keyproof program.",
    "Install keyproof and run this command, with your own files and values for the words in capitals:",
  ],
  unreadable: [
    "A file could not be read.",
    "It may have been moved or changed since you chose it, or may still be downloading. Choose both files again.",
  ],
  failed: [
    "The check could not be finished here.",
    "This says nothing about the proof. Try an up-to-date browser on a computer with more memory, or install keyproof and run:",
  ],
};

const OPTIONS: Record<string, string> = {
  age: "--file AGE_FILE",
  block: "--cipher CIPHER --plaintext BLOCK --ciphertext BLOCK",
  mac: "--file MESSAGE --cipher CIPHER --tag TAG",
  aead: "--file CIPHERTEXT --nonce NONCE --tag TAG",
  circuit: "--file CIRCUIT",
  openssl: "--file OPENSSL_FILE",
};

/** It holds no value from the proof, since the verifier must state those, and no file's name. */
export function commandFor(claim: Claim | null): string {
  const key = claim?.system === "groth16" ? " --vk VERIFYING_KEY" : "";
  const challenge = claim?.hasChallenge ? " --challenge YOUR_CHALLENGE" : "";
  return `keyproof verify PROOF ${OPTIONS[claim?.statement ?? ""] ?? "--file SEALED_FILE"}${key}${challenge}`;
}
