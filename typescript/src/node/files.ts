/** The files that `keyproof-circom` reads and writes. */

import { linkSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { KeyproofError, quoted } from "../errors.ts";

const LARGEST_JSON = 1 << 20;

export function readJson(path: string): unknown {
  const file = statSync(path);
  if (!file.isFile() || file.size > LARGEST_JSON)
    throw new KeyproofError(`${quoted(path)} is no file of up to 1 MiB`);
  const bytes = readFileSync(path);
  // Windows PowerShell saves redirected output as UTF-16, with a byte-order mark.
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch {
    throw new KeyproofError(`${quoted(path)} is not JSON`);
  }
}

/** Writes all of `text` or nothing. */
export function save(path: string, text: string, force: boolean): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, text);
    (force ? renameSync : linkSync)(temporary, path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const reason =
      code === "EEXIST" ? "it exists, and --force is not given" : code === "ENOENT" ? "no such folder" : code;
    throw new KeyproofError(`cannot write ${quoted(path)}: ${reason}`);
  } finally {
    rmSync(temporary, { force: true });
  }
}
