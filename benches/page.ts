/** Measures build/verify.html beside the command, on Linux, and prints the figures of docs/benchmarks/page.csv. */

import assert from "node:assert/strict";
import { rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../typescript/src/node/paths.ts";
import { withAddedMemory } from "../typescript/test/page/memory.ts";
import { BROWSERS, Reader } from "../typescript/test/page/reader.ts";
import { emptyFolder, folder, run } from "./support/timing.ts";

const ROUNDS = Number(process.env.KEYPROOF_BENCH_ROUNDS);
const BIG_BYTES = 1.4e9;

emptyFolder();
const paragraph = "Whistler ".padEnd(667, "told the board. ");
writeFileSync(join(folder, "memo"), paragraph.repeat(30).slice(0, 20_000));
writeFileSync(join(folder, "big"), "");
truncateSync(join(folder, "big"), BIG_BYTES);
run("keyproof keygen --cipher aes-256 -o key");
run("keyproof seal memo --key key -o memo.sealed");
run("keyproof seal memo big --key key -o big.sealed");
run("keyproof disclose memo.sealed memo --hide Whistler --key key -o memo.proof");
run("keyproof disclose big.sealed memo big --key key -o big.proof");

/** By the page's clock: from the choice of files to the verdict, and the longest that it kept a timer waiting. */
async function check(reader: Reader, name: string): Promise<{ ms: number; stall: number }> {
  await reader.page.reload();
  const watch = await reader.page.evaluateHandle(() => {
    const seen = { start: 0, ms: 0, last: 0, stall: 0 };
    addEventListener("change", () => (seen.start = seen.last = performance.now()), true);
    setInterval(() => {
      if (!seen.start || seen.ms) return;
      const now = performance.now();
      [seen.stall, seen.last] = [Math.max(seen.stall, now - seen.last), now];
      if (document.getElementById("verdict")) seen.ms = now - seen.start;
    }, 20);
    return seen;
  });
  await reader.choose("proof", join(folder, `${name}.proof`), join(folder, `${name}.sealed`));
  assert.match(await reader.verdict(), /^Valid/);
  await reader.page.waitForFunction((seen) => seen.ms, watch);
  return watch.jsonValue();
}

const median = (values: number[]) => values.toSorted((left, right) => left - right)[values.length >> 1];
const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;

console.log(`The page is ${(statSync(packagePath("build/verify.html")).size / 1e6).toFixed(1)} MB.\n`);
console.log("| Browser | 20 KB memo | The command | Ratio | 1.4 GB file | Added memory | Longest pause |");
console.log("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
for (const [name, launch] of Object.entries(BROWSERS)) {
  const browser = await launch();
  const reader = await Reader.open(browser);
  const [page, command] = [[] as number[], [] as number[]];
  await reader.page.waitForTimeout(5000);
  const [big, added] = await withAddedMemory(() => check(reader, "big"));
  for (let round = 0; round < ROUNDS; round++) {
    command.push(run("keyproof verify memo.proof --file memo.sealed").ms);
    page.push((await check(reader, "memo")).ms);
  }
  await browser.close();
  const memo = [seconds(median(page)), seconds(median(command)), (median(page) / median(command)).toFixed(1)];
  const large = [seconds(big.ms), `${Math.round(added)} MB`, `${Math.round(big.stall)} ms`];
  console.log(`| ${[`${name} ${parseInt(browser.version())}`, ...memo, ...large].join(" | ")} |`);
}
rmSync(folder, { recursive: true });
