/** Puts the page and build/verify.wasm into one file. `scripts/build-page` runs this. */

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { packagePath } from "../typescript/src/node/paths.ts";
import { sourcesDigest, STAMP } from "../typescript/pack/stamp.ts";

/** A browser hashes a script after it has turned CRLF into LF, and a checkout may have either. */
const readText = (path: string) => readFileSync(packagePath(path), "utf8").replaceAll("\r\n", "\n");
const sha256 = (text: string) => createHash("sha256").update(text);

/** Not minified, so that anyone can read what the page does. */
function bundle(entry: string): string {
  const { outputFiles } = buildSync({
    absWorkingDir: packagePath("."),
    entryPoints: [entry],
    bundle: true,
    format: "iife",
    target: "es2022",
    preserveSymlinks: true,
    write: false,
  });
  return `\n${outputFiles[0].text}`;
}

const [style, main] = [`\n${readText("page/style.css")}`, bundle("page/src/main.ts")];
const parts: Record<string, string> = {
  version: (JSON.parse(readText("package.json")) as { version: string }).version,
  // The worker is made from the page's own text, and inherits this policy.
  policy: [
    "default-src 'none'",
    `script-src 'sha256-${sha256(main).digest("base64")}' 'wasm-unsafe-eval'`,
    `style-src 'sha256-${sha256(style).digest("base64")}'`,
    "worker-src blob:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; "),
  style: `<style>${style}</style>`,
  // The main script is last, so that a page that was cut off does not run.
  scripts: [
    `<script type="text/plain" id="worker">${bundle("page/src/worker.ts")}</script>`,
    `<script type="text/plain" id="wasm">${readFileSync(packagePath("build/verify.wasm"), "base64")}</script>`,
    `<script>${main}</script>`,
  ].join("\n"),
};
const page = readText("page/index.html").replace(
  /(?:<!-- )?\{\{(\w+)\}\}(?: -->)?/g,
  (_, name: string) => parts[name],
);
writeFileSync(packagePath("build/verify.html"), page);
writeFileSync(STAMP, sourcesDigest());
console.log(`${sha256(page).digest("hex")}  build/verify.html`);
