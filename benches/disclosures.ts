/** Times whole commands that need no setup, and prints the figures of docs/benchmarks/disclosures.csv. */

import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { additions } from "./support/additions.ts";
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

function measure(claim: string, system: string, prove: string, expected: string): void {
  if (!new RegExp(process.env.KEYPROOF_BENCH_ONLY ?? "").test(claim)) return;
  const lines = [
    `keyproof ${prove} --system ${system} -o proof --force`,
    `keyproof verify proof ${expected}`,
  ];
  const rounds = system === "halo2" ? 1 : Number(process.env.KEYPROOF_BENCH_ROUNDS);
  const costs = medians(lines, rounds);
  const memory = costs.map(({ megabytes }) => whole(megabytes)).join(", ");
  const bytes = whole(statSync(join(folder, "proof")).size);
  console.log(`| ${[claim, system, ...costs.map(({ ms }) => whole(ms)), memory, bytes].join(" | ")} |`);
}

for (const [claim, system, command] of cases) {
  measure(claim, system, `${command} --key key`, `--file ${/\w+\.sealed/.exec(command)?.[0]}`);
}
for (const cipher of ["aes-128", "aes-256", "lowmc-256-128-63-14", "speedy-7-192"]) {
  run(`keyproof keygen --cipher ${cipher} -o ${cipher}`);
  const ciphertext = run(`keyproof encrypt --key ${cipher} 7`).output.trim();
  const pair = `--cipher ${cipher} --plaintext 7 --ciphertext ${ciphertext}`;
  measure(`A block of ${cipher}`, "vole", `prove block --key ${cipher} --plaintext 7`, pair);
}

// As many ANDs as SHA-256 has, in 32-bit additions, with no S-box to be found.
writeFileSync(join(folder, "additions.txt"), additions(728));
writeFileSync(join(folder, "secret"), "5a".repeat(32));
measure(
  "A Bristol circuit of 22,568 ANDs",
  "vole",
  "prove circuit additions.txt --secret 0=secret",
  "--file additions.txt",
);
rmSync(folder, { recursive: true });
