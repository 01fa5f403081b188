/** Puts the WebAssembly verifier in dist/, if it is current. An old one may accept what the command now refuses. */

import { cpSync, existsSync, readFileSync } from "node:fs";
import { packagePath } from "../src/node/paths.ts";
import { sourcesDigest, STAMP } from "./stamp.ts";

if (existsSync(STAMP)) {
  if (readFileSync(STAMP, "utf8") === sourcesDigest()) {
    cpSync(packagePath("build/verify.wasm"), packagePath("dist/verify/verify.wasm"));
  } else {
    console.warn("build/verify.wasm is out of date, and is left out of the package: run scripts/build-page.");
  }
}
