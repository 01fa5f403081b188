/** Ties build/verify.wasm to the sources that it was built from. */

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { packagePath } from "../src/node/paths.ts";

export const STAMP = packagePath("build/verify.sources");

export function sourcesDigest(): string {
  const files = ["ciphers", "gadgets", "provers", "page/wasm"].flatMap((crate) => [
    `${crate}/Cargo.toml`,
    ...readdirSync(packagePath(`${crate}/src`), { recursive: true, encoding: "utf8" }).map(
      (name) => `${crate}/src/${name}`,
    ),
  ]);
  const hash = createHash("sha256");
  for (const file of ["Cargo.lock", ...files].sort().filter((file) => statSync(packagePath(file)).isFile())) {
    const bytes = readFileSync(packagePath(file));
    hash.update(`${file}\0${bytes.length}\0`).update(bytes);
  }
  return hash.digest("hex");
}
