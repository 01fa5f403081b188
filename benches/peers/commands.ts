/** Times whole commands, with their peak memory and their files' sizes, into target/bench/commands.json. */

import { randomBytes } from "node:crypto";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../typescript/src/node/paths.ts";
import { type Cost, emptyFolder, folder, medians, run } from "../support/timing.ts";

export interface Commands {
  blocks: { cipher: string; system: string; prove: Cost; verify: Cost; bytes: Record<string, number> }[];
  excerpts: { cipher: string; system: string; bytes: number; short: Cost; long: Cost }[];
  sealing: { cipher: string; bytes: number; seal: Cost; open: Cost; openssl: Cost }[];
}

const ROUNDS = 3;

/** Makes a key, and any setup. Returns the options that prove and verify under that. */
function prepare(statement: string, cipher: string, system: string): [string, string] {
  emptyFolder();
  run(`keyproof keygen --cipher ${cipher} -o key`);
  if (system === "halo2") return ["", ""];
  run(`keyproof setup ${statement} --cipher ${cipher} --pk pk --vk vk`);
  return ["--pk pk", "--vk vk"];
}

function block(cipher: string, system: string): Commands["blocks"][number] {
  const [pk, vk] = prepare("block", cipher, system);
  const ciphertext = run("keyproof encrypt --key key 7").output.trim();
  const lines = [
    `keyproof prove block --key key --plaintext 7 ${pk} -o proof --force`,
    `keyproof verify proof ${vk} --cipher ${cipher} --plaintext 7 --ciphertext ${ciphertext}`,
  ];
  const [prove, verify] = medians(lines, ROUNDS);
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
  const [seal, open, openssl] = medians(lines, ROUNDS, () => {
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
