/** Tells a proof from a sealed file by how it starts, so that they may be given in either place. */

export type Slot = "proof" | "file";

export const SLOTS: Slot[] = ["proof", "file"];

/** This only routes a file. The verifier decides what it really is. */
async function slotOf(file: File): Promise<Slot | undefined> {
  const start = await file
    .slice(0, 32)
    .text()
    .catch(() => "");
  if (start.startsWith("KEYPROOF-PROOF")) return "proof";
  const isFile = /^(KEYPROOF-SEAL|Salted__|U2FsdGVk|age-encryption\.org|\s*-----BEGIN AGE)/.test(start);
  return isFile ? "file" : undefined;
}

/**
 * Gives each file its own slot. One of no known kind takes the first of `preferred` that is left.
 * There is no answer if that would drop a file, as with two proofs.
 */
export async function sortFiles(files: File[], preferred: Slot[]): Promise<Map<Slot, File> | undefined> {
  if (files.length > SLOTS.length) return undefined;
  const known = await Promise.all(files.map(slotOf));
  const free = [...new Set([...preferred, ...SLOTS])].filter((slot) => !known.includes(slot));
  const sorted = new Map(files.map((file, at) => [known[at] ?? free.shift()!, file]));
  return sorted.size === files.length ? sorted : undefined;
}
