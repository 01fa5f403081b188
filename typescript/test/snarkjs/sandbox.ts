import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { packagePath } from "../../src/node/paths.ts";

/** An empty folder in which to run `keyproof` and `snarkjs` as a user would. */
export class Sandbox {
  private readonly folder = mkdtempSync(join(tmpdir(), "keyproof-"));

  constructor() {
    after(() => rmSync(this.folder, { recursive: true }));
  }

  read(name: string): Buffer {
    return readFileSync(join(this.folder, name));
  }

  json<Shape>(name: string): Shape {
    return JSON.parse(this.read(name).toString()) as Shape;
  }

  write(name: string, content: string | Uint8Array): void {
    writeFileSync(join(this.folder, name), content);
  }

  /** Runs a command that must succeed, and returns its standard output. */
  ok(line: string): string {
    const { status, stdout, stderr } = this.run(line);
    assert.equal(status, 0, `${line}\n${stdout}${stderr}`);
    return stdout.trim();
  }

  /** Runs a command that must fail with this status and cause, and write no file named `refused`. */
  fails(line: string, status: number, cause: RegExp): void {
    const run = this.run(line);
    assert.match(run.stderr + run.stdout, cause, `${line}\n${run.stderr}`);
    assert.equal(run.status, status, line);
    assert(!existsSync(join(this.folder, "refused")), line);
  }

  private run(line: string) {
    const [program, ...args] = line.split(" ");
    const path = program === "keyproof" ? "target/release/keyproof" : `node_modules/.bin/${program}`;
    const env = { ...process.env, KEYPROOF_CACHE: join(this.folder, "cache") };
    return spawnSync(packagePath(path), args, { cwd: this.folder, env, encoding: "utf8" });
  }
}
