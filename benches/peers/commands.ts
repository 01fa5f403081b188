/** Times whole commands, with their peak memory and their files' sizes, into target/bench/commands.json. */

import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../typescript/src/node/paths.ts";

interface Cost {
  ms: number;
  megabytes: number;
}

export interface Commands {
  blocks: { cipher: string; system: string; prove: Cost; verify: Cost; bytes: Record<string, number> }[];
  excerpts: { cipher: string; system: string; bytes: number; short: Cost; long: Cost }[];
  sealing: { cipher: string; bytes: number; seal: Cost; open: Cost; openssl: Cost }[];
}

const ROUNDS = 3;
const folder = packagePath("target/bench/commands");
const env = { ...process.env, KEYPROOF_CACHE: packagePath("target/bench/cache") };
const programs: Record<string, string> = {
  keyproof: packagePath("target/release/keyproof"),
  openssl: "openssl",
};

function run(line: string): Cost & { output: string } {
  const [program, ...words] = line.split(" ").filter(Boolean);
  const start = performance.now();
  const output = execFileSync("time", ["-f", "%M", "-o", "peak", programs[program], ...words], {
    cwd: folder,
    env,
    encoding: "utf8",
    stdio: "pipe",
  });
  const ms = performance.now() - start;
  return { ms, megabytes: (Number(readFileSync(join(folder, "peak"), "utf8")) * 1024) / 1e6, output };
}

/** The median run of each command. They take turns, after a round that fills the caches. */
function medians(lines: string[], afterRound = () => {}): Cost[] {
  const rounds = Array.from({ length: ROUNDS + 1 }, () => {
    const costs = lines.map(run);
    afterRound();
    return costs;
  });
  return lines.map((_, index) => {
    const costs = rounds.slice(1).map((round) => round[index]);
    const { ms, megabytes } = costs.sort((left, right) => left.ms - right.ms)[ROUNDS >> 1];
    return { ms, megabytes };
  });
}

/** Makes a key, and any setup. Returns the options that prove and verify under that. */
function prepare(statement: string, cipher: string, system: string): [string, string] {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  run(`keyproof keygen --cipher ${cipher} -o key`);
  if (system === "halo2") return ["", ""];
  run(`keyproof setup ${statement} --cipher ${cipher} --pk pk --vk vk`);
  return ["--pk pk", "--vk vk"];
}

function block(cipher: string, system: string): Commands["blocks"][number] {
  const [pk, vk] = prepare("block", cipher, system);
  const ciphertext = run("keyproof encrypt --key key 7").output.trim();
  const [prove, verify] = medians([
    `keyproof prove block --key key --plaintext 7 ${pk} -o proof --force`,
    `keyproof verify proof ${vk} --cipher ${cipher} --plaintext 7 --ciphertext ${ciphertext}`,
  ]);
  const files = pk ? ["proof", "pk", "vk"] : ["proof"];
  const bytes = Object.fromEntries(files.map((name) => [name, statSync(join(folder, name)).size]));
  return { cipher, system, prove, verify, bytes };
}

/** `bytes` fills whole windows. The short excerpt is proved before and after the long one. */
function excerpt(cipher: string, system: string, bytes: number): Commands["excerpts"][number] {
  const [pk, vk] = prepare("excerpt", cipher, system);
  writeFileSync(join(folder, "text"), "a".repeat(10 * bytes));
  run("keyproof seal text --key key -o sealed");
  const [, before, long, after] = [1, bytes, 10 * bytes, bytes].map((end) => {
    const { ms, megabytes } = run(
      `keyproof prove excerpt sealed text --range 0..${end} --key key ${pk} -o proof --force`,
    );
    run(`keyproof verify proof --file sealed ${vk}`);
    return { ms, megabytes };
  });
  return { cipher, system, bytes, short: { ...before, ms: (before.ms + after.ms) / 2 }, long };
}

function sealing(cipher: string, bytes: number): Commands["sealing"][number] {
  prepare("key", cipher, "halo2");
  writeFileSync(join(folder, "data"), randomBytes(bytes));
  const lines = [
    "keyproof seal data --key key -o sealed",
    "keyproof open sealed --key key -o opened",
    `openssl enc -aes-256-ctr -K ${"0".repeat(64)} -iv ${"0".repeat(32)} -in data -out encrypted`,
  ];
  const [seal, open, openssl] = medians(lines, () => {
    for (const name of ["sealed", "opened", "encrypted"]) rmSync(join(folder, name), { recursive: true });
  });
  return { cipher, bytes, seal, open, openssl };
}

const BIT_CIPHERS = ["aes-128", "aes-256", "lowmc-128-128-10-20", "lowmc-256-128-63-14", "speedy-7-192"];
const commands: Commands = {
  blocks: [
    ...[...BIT_CIPHERS, "mimc5-bls12-381"].map((cipher) => block(cipher, "Groth16")),
    ...[...BIT_CIPHERS, "mimc5-pallas"].map((cipher) => block(cipher, "halo2")),
  ],
  excerpts: [
    excerpt("aes-128", "Groth16", 256),
    excerpt("mimc5-bls12-381", "Groth16", 3100),
    excerpt("mimc5-pallas", "halo2", 620),
  ],
  sealing: [
    ...["aes-256", "speedy-7-192", "lowmc-256-128-63-14"].map((cipher) => sealing(cipher, 2 ** 27)),
    sealing("mimc5-pallas", 2 ** 21),
  ],
};
rmSync(folder, { recursive: true });
writeFileSync(packagePath("target/bench/commands.json"), JSON.stringify(commands, null, 2));
