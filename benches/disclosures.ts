/** Times whole commands about a file sealed with aes-256, and prints the table of docs/benchmarks.md. */

import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { emptyFolder, folder, medians, run } from "./support/timing.ts";

const MEMO_BYTES = 20_000;
const MENTIONS = 30;

emptyFolder();
const paragraph = "Whistler ".padEnd(Math.ceil(MEMO_BYTES / MENTIONS), "told the board. ");
writeFileSync(join(folder, "memo"), paragraph.repeat(MENTIONS).slice(0, MEMO_BYTES));
writeFileSync(join(folder, "long"), "a".repeat(1_000_000));
mkdirSync(join(folder, "many"));
for (let member = 0; member < 1000; member++) {
  writeFileSync(join(folder, "many", String(member)), "a".repeat(1000));
}
run("keyproof keygen --cipher aes-256 -o key");
for (const name of ["memo", "long", "many"]) run(`keyproof seal ${name} --key key -o ${name}.sealed`);

const excerpt = (name: string, bytes: number) => `prove excerpt ${name}.sealed ${name} --range 0..${bytes}`;
const cases = [
  ["`prove key`", "vole", "prove key memo.sealed"],
  ["`prove key`", "halo2", "prove key memo.sealed"],
  ["A 30-byte excerpt", "halo2", excerpt("memo", 30)],
  ["A 1 KB excerpt", "vole", excerpt("memo", 1000)],
  ["A 1 KB excerpt", "halo2", excerpt("memo", 1000)],
  ["A 20 KB excerpt", "vole", excerpt("memo", MEMO_BYTES)],
  ["A 20 KB memo with 30 struck names", "vole", "disclose memo.sealed memo --hide Whistler"],
  ["A 100 KB excerpt", "vole", excerpt("long", 100_000)],
  ["A 100 KB excerpt", "vole-small", excerpt("long", 100_000)],
  ["A 1 MB excerpt", "vole", excerpt("long", 1_000_000)],
  ["1,000 whole members", "vole", "disclose many.sealed many"],
];

const whole = (number: number) => Math.round(number).toLocaleString("en");
console.log("| Claim | System | Prove | Verify | Memory of each, MB | Proof |");
console.log("| --- | --- | ---: | ---: | ---: | ---: |");
for (const [claim, system, command] of cases) {
  const lines = [
    `keyproof ${command} --system ${system} --key key -o proof --force`,
    `keyproof verify proof --file ${/\w+\.sealed/.exec(command)?.[0]}`,
  ];
  const rounds = system === "halo2" ? 1 : Number(process.env.KEYPROOF_BENCH_ROUNDS);
  const costs = medians(lines, rounds);
  const memory = costs.map(({ megabytes }) => whole(megabytes)).join(", ");
  const bytes = whole(statSync(join(folder, "proof")).size);
  console.log(`| ${[claim, system, ...costs.map(({ ms }) => whole(ms)), memory, bytes].join(" | ")} |`);
}
rmSync(folder, { recursive: true });
