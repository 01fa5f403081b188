import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { packagePath } from "../../src/node/paths.ts";
import { scratchFolder } from "./scratch.ts";

/** Long enough for any machine. It is there to turn a process that never exits into a failure. */
const TIMEOUT_MS = 600_000;

/** What `npm run` and the test runner add to the environment, much of which points at the checkout. */
const INHERITED = /^(npm_(?!config_)|npm_config_local_prefix|INIT_CWD|NODE_(OPTIONS|PATH|TEST_CONTEXT))/;
const USER_PATH = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.endsWith(".bin"));

/** An empty folder in which to run commands as a user would, with nothing of the checkout in reach. */
export class Sandbox {
  readonly folder = scratchFolder();
  private readonly env: NodeJS.ProcessEnv;

  /** `tools` are folders to put first on the PATH. */
  constructor(...tools: string[]) {
    this.env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
      PATH: [...tools, ...USER_PATH].join(delimiter),
      KEYPROOF_CACHE: this.path("cache"),
    };
  }

  /** The folder of the checkout's `keyproof`. */
  static release(): string {
    const release = packagePath("target/release");
    assert(existsSync(join(release, "keyproof")), "this needs the command line: run `cargo build --release`");
    return release;
  }

  /** A sandbox with the checkout's `keyproof` and `snarkjs`. */
  static withTools(): Sandbox {
    return new Sandbox(Sandbox.release(), packagePath("node_modules/.bin"));
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  read(name: string): Buffer {
    return readFileSync(this.path(name));
  }

  json<Shape>(name: string): Shape {
    return JSON.parse(this.read(name).toString()) as Shape;
  }

  write(name: string, content: string | Uint8Array): void {
    writeFileSync(this.path(name), content);
  }

  /** Runs a line of shell that must succeed, and returns its standard output. */
  ok(line: string): string {
    const { status, stdout, stderr } = this.run(line);
    assert.equal(status, 0, `${line}\n${stdout}${stderr}`);
    return stdout.trim();
  }

  /** Runs a line that must fail with this status and cause, and write no file named `refused`. */
  fails(line: string, status: number, cause: RegExp): void {
    const run = this.run(line);
    assert.match(run.stderr + run.stdout, cause, `${line}\n${run.stderr}`);
    assert.equal(run.status, status, line);
    assert(!existsSync(this.path("refused")), line);
  }

  run(line: string): { status: number | null; stdout: string; stderr: string } {
    return spawnSync(line, {
      cwd: this.folder,
      env: this.env,
      shell: true,
      encoding: "utf8",
      timeout: TIMEOUT_MS,
    });
  }
}
