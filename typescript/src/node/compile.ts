import { spawn, spawnSync } from "node:child_process";
import { cpSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, parse, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import { KeyproofError, quoted } from "../errors.ts";
import { CIRCOM_PRIME, type Curve, curveNamed } from "../field.ts";
import { checkedOptions } from "../options.ts";
import { packagePath } from "./paths.ts";

/** What {@link compile} must and may be told. */
export interface CompileOptions {
  /** The curve to prove on, which sets circom's `--prime`. */
  curve: Curve;
  /** The folder to write to. It is made if need be, and files in it are replaced. */
  outputFolder: string;
  /** circom's `--O1` or `--O2`; 2 unless given. */
  optimisation?: 1 | 2;
  /** Whether to write the witness generator, and the `.sym` file that names its signals; true unless given. */
  wasm?: boolean;
  /** Whether to pass `--inspect`, whose warnings come back in the log. */
  inspect?: boolean;
  /** More folders to look for includes in, as with circom's `-l`. */
  libraries?: readonly string[];
  /**
   * The path or name of a native circom to run. Unless it is given, the `circom2` package is used if
   * it is installed, since a lock file pins its version, and otherwise `circom` on the PATH.
   */
  circom?: string;
}

/** What {@link compile} returns. */
export interface CompileResult {
  /** The path of the constraints. */
  r1cs: string;
  /** The path of the witness generator, which is not written under `wasm: false`. */
  wasm: string;
  /** What circom printed. */
  log: string;
}

/** Left alone, V8 spends longer on optimising circom2's WebAssembly than a small circuit takes to compile. */
const OPTIMISE_LATE = "--wasm-tiering-budget=500000000";

let nodeFlags: string[] | undefined;

function defaultCompiler(): string[] {
  let script: string;
  try {
    script = createRequire(import.meta.url).resolve("circom2/cli.js");
  } catch {
    return ["circom"];
  }
  // V8 may drop a flag in any release.
  nodeFlags ??= spawnSync(process.execPath, [OPTIMISE_LATE, "-e", "0"]).status === 0 ? [OPTIMISE_LATE] : [];
  return [process.execPath, ...nodeFlags, script];
}

async function runCircom([program, ...args]: string[]): Promise<string> {
  // circom2 sees files through paths relative to its folder, and does not follow `..` in an include path.
  const child = spawn(program, args, { cwd: parse(process.cwd()).root });
  const exit = new Promise((done, fail) =>
    child.on("close", done).on("error", (cause) => {
      const advice = "install circom 2.1.5 or later, or run `npm install --save-dev circom2`";
      fail(new KeyproofError(`cannot run ${quoted(program)}: ${advice}`, { cause }));
    }),
  );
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

/**
 * Compiles a circom file, in which `include "keyproof/circuits/..."` finds this package's templates.
 *
 * @throws KeyproofError with circom's messages, if it fails.
 */
export async function compile(file: string, options: CompileOptions): Promise<CompileResult> {
  checkedOptions(options, "curve", "outputFolder", "optimisation", "wasm", "inspect", "libraries", "circom");
  const { outputFolder, optimisation = 2, wasm = true, inspect = false, libraries = [], circom } = options;
  const prime = CIRCOM_PRIME[curveNamed(options.curve)];
  if (typeof outputFolder !== "string") throw new KeyproofError("the option outputFolder is missing");
  const output = resolve(outputFolder);
  mkdirSync(output, { recursive: true });
  const log = await runCircom([
    ...(circom === undefined ? defaultCompiler() : [basename(circom) === circom ? circom : resolve(circom)]),
    ...[resolve(file), "--r1cs", `--O${optimisation}`, "--prime", prime, "-o", output],
    ...(wasm ? ["--wasm", "--sym"] : []),
    ...(inspect ? ["--inspect"] : []),
    ...[...libraries, templateLibrary(output)].flatMap((folder) => ["-l", resolve(folder)]),
  ]);
  const { name } = parse(file);
  return { r1cs: join(output, `${name}.r1cs`), wasm: join(output, `${name}_js`, `${name}.wasm`), log };
}
