import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { packagePath } from "../../src/node/paths.ts";

const BINARY = packagePath("target/release/keyproof");

export function runKeyproof(...args: string[]): { status: number | null; stdout: string; stderr: string } {
  assert(existsSync(BINARY), "the second tier needs the command line: run `cargo build --release`");
  return spawnSync(BINARY, args, { encoding: "utf8" });
}

/** Runs the Rust command line, which must succeed, and returns its output. */
export function keyproof(...args: string[]): string {
  const { status, stdout, stderr } = runKeyproof(...args);
  assert.equal(status, 0, `keyproof ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

export function rustCount(...args: string[]): number {
  return (JSON.parse(keyproof("count", ...args, "--json")) as { constraints: number }).constraints;
}
