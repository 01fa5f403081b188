import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const scratch = mkdtempSync(join(tmpdir(), "keyproof-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A folder that goes when the tests end. */
export function scratchFolder(): string {
  return mkdtempSync(join(scratch, "test-"));
}
