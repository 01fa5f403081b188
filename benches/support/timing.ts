/** Runs whole commands in a scratch folder, and takes their time and peak memory. */

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../typescript/src/node/paths.ts";

export interface Cost {
  ms: number;
  megabytes: number;
}

export const folder = packagePath("target/bench/commands");
const env = { ...process.env, KEYPROOF_CACHE: packagePath("target/bench/cache") };
const programs: Record<string, string> = {
  keyproof: packagePath("target/release/keyproof"),
  openssl: "openssl",
};

export function run(line: string): Cost & { output: string } {
  const [program, ...words] = line.split(" ").filter(Boolean);
  const start = performance.now();
  const output = execFileSync("time", ["-f", "%M", "-o", "peak", programs[program], ...words], {
    cwd: folder,
    env,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1 << 26,
  });
  const ms = performance.now() - start;
  return { ms, megabytes: (Number(readFileSync(join(folder, "peak"), "utf8")) * 1024) / 1e6, output };
}

/** The median run of each command. They take turns, after a round that fills the caches. */
export function medians(lines: string[], count: number, afterRound = () => {}): Cost[] {
  const rounds = Array.from({ length: count + 1 }, () => {
    const costs = lines.map(run);
    afterRound();
    return costs;
  });
  return lines.map((_, index) => {
    const costs = rounds.slice(1).map((round) => round[index]);
    const { ms, megabytes } = costs.sort((left, right) => left.ms - right.ms)[count >> 1];
    return { ms, megabytes };
  });
}

export function emptyFolder(): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
}
