import { spawn, spawnSync } from "node:child_process";
import { cpSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, parse, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import { KeyproofError } from "../errors.ts";
import { CIRCOM_PRIME, type Curve, curveNamed } from "../field.ts";
import { packagePath } from "./paths.ts";

export interface CompileOptions {
  curve: Curve;
  /** The folder to write to. */
  output: string;
  /** circom's `--O1` or `--O2`; 2 unless given. */
  optimisation?: 1 | 2;
  /** Whether to write the witness generator; true unless given. */
  wasm?: boolean;
  /** Whether to pass `--inspect`, whose warnings come back in the log. */
  inspect?: boolean;
  /** More folders to look for includes in. */
  libraries?: readonly string[];
}

/** The paths of what circom wrote, and what it printed. */
export interface Compiled {
  r1cs: string;
  wasm: string;
  log: string;
}

let command: string[] | undefined;

/** A native `circom` on the PATH if it is 2.1 or later, else the `circom2` package. */
function compiler(): string[] {
  const native = spawnSync("circom", ["--version"], { encoding: "utf8" });
  if (/circom compiler 2\.[1-9]/.test(native.stdout ?? "")) return ["circom"];
  try {
    return [process.execPath, createRequire(import.meta.url).resolve("circom2/cli.js")];
  } catch (cause) {
    throw new KeyproofError("this needs circom 2.1 or later: run `npm install --save-dev circom2`", {
      cause,
    });
  }
}

async function runCircom(args: string[]): Promise<string> {
  const [program, ...prefix] = (command ??= compiler());
  // circom2 sees files through paths relative to its folder, and does not follow `..` in an include path.
  const child = spawn(program, [...prefix, ...args], { cwd: parse(process.cwd()).root });
  const exit = new Promise((done, fail) => child.on("close", done).on("error", fail));
  const [status, ...streams] = await Promise.all([exit, text(child.stdout), text(child.stderr)]);
  const log = stripVTControlCharacters(streams.join(""));
  if (status !== 0) throw new KeyproofError(`circom failed:\n${log}`);
  return log;
}

/** A folder that holds `keyproof/circuits`. A checkout or an alias has another name, and needs a copy. */
function templateLibrary(output: string): string {
  const root = packagePath(".");
  if (basename(root) === "keyproof") return dirname(root);
  const library = join(output, "include");
  cpSync(join(root, "circuits"), join(library, "keyproof", "circuits"), { recursive: true });
  return library;
}

/** Compiles a circom file, in which `include "keyproof/circuits/..."` finds this package's templates. */
export async function compile(file: string, options: CompileOptions): Promise<Compiled> {
  const { curve, optimisation = 2, wasm = true, inspect = false, libraries = [] } = options;
  const output = resolve(options.output);
  mkdirSync(output, { recursive: true });
  const log = await runCircom([
    ...[
      resolve(file),
      "--r1cs",
      `--O${optimisation}`,
      "--prime",
      CIRCOM_PRIME[curveNamed(curve)],
      "-o",
      output,
    ],
    ...(wasm ? ["--wasm"] : []),
    ...(inspect ? ["--inspect"] : []),
    ...[...libraries, templateLibrary(output)].flatMap((folder) => ["-l", resolve(folder)]),
  ]);
  const name = basename(file, ".circom");
  return { r1cs: join(output, `${name}.r1cs`), wasm: join(output, `${name}_js`, `${name}.wasm`), log };
}
