#!/usr/bin/env node
import { linkSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { verifierCalldata } from "../calldata.ts";
import { cipherNamed } from "../ciphers/named.ts";
import type { Circuit } from "../context.ts";
import { KeyproofError, quoted } from "../errors.ts";
import type { Proof, VerifyingKey } from "../groth16.ts";
import { type Integer, toUnsigned } from "../integers.ts";
import type { MacMode } from "../modes.ts";
import { circuitSource, lowmcSource } from "./circom-source.ts";
import { solidityVerifier } from "./solidity.ts";

const USAGE = `Usage: keyproof-circom COMMAND [-o FILE [--force]]

  statement block --cipher C                       a circom file with the statement as its main component
  statement mac --cipher C --bytes N [--mode M]    M is prefixed (default), cbc-mac or cmac
  statement encryption --cipher C --blocks N
  lowmc lowmc-N-K-M-R                              a circom file that defines lowmc_N_K_M_R()
  solidity verification_key.json                   a Groth16 verifier contract
  calldata proof.json public.json                  the calldata of its verifyProof

The result goes to standard output, or to FILE, which is replaced only with --force.
`;

const LARGEST_JSON = 1 << 20;
const OPTIONS = {
  cipher: { type: "string" },
  mode: { type: "string" },
  bytes: { type: "string" },
  blocks: { type: "string" },
  out: { type: "string", short: "o" },
  force: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;
const STATEMENT_OPTIONS = ["cipher", "mode", "bytes", "blocks"] as const;

type Options = Partial<Record<(typeof STATEMENT_OPTIONS)[number], string>>;

function readJson(path: string): unknown {
  const file = statSync(path);
  if (!file.isFile() || file.size > LARGEST_JSON)
    throw new KeyproofError(`${quoted(path)} is no file of up to 1 MiB`);
  const bytes = readFileSync(path);
  // Windows PowerShell saves redirected output as UTF-16, with a byte-order mark.
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch {
    throw new KeyproofError(`${quoted(path)} is not JSON`);
  }
}

function allowOnly(options: Options, ...allowed: (keyof Options)[]): void {
  const stray = STATEMENT_OPTIONS.find((name) => options[name] !== undefined && !allowed.includes(name));
  if (stray) throw new KeyproofError(`--${stray} does not apply here`);
}

function circuitFrom(kind: string, options: Options): Circuit {
  if (options.cipher === undefined) throw new KeyproofError("a statement needs --cipher");
  const cipher = cipherNamed(options.cipher);
  const count = (name: "bytes" | "blocks") => Number(toUnsigned(options[name], 32, `--${name}`));
  switch (kind) {
    case "block":
      allowOnly(options, "cipher");
      return { kind, cipher };
    case "mac":
      allowOnly(options, "cipher", "mode", "bytes");
      return {
        kind,
        cipher,
        mode: (options.mode?.toLowerCase() ?? "prefixed") as MacMode,
        bytes: count("bytes"),
      };
    case "encryption":
      allowOnly(options, "cipher", "blocks");
      return { kind, cipher, blocks: count("blocks") };
    default:
      throw new KeyproofError(`unknown statement ${quoted(kind)}: use block, mac or encryption`);
  }
}

function run([command, ...operands]: string[], options: Options): string {
  const is = (name: string, count: number) => command === name && operands.length === count;
  const [first, second] = operands;
  if (is("statement", 1)) return circuitSource(circuitFrom(first, options));
  allowOnly(options);
  if (is("lowmc", 1)) return lowmcSource(first);
  if (is("solidity", 1)) return solidityVerifier(readJson(first) as VerifyingKey);
  if (is("calldata", 2))
    return `${verifierCalldata(readJson(first) as Proof, readJson(second) as Integer[])}\n`;
  throw new KeyproofError(`unknown command, or the wrong number of operands\n\n${USAGE}`);
}

/** Writes all of `text` or nothing. */
function save(path: string, text: string, force: boolean): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, text);
    (force ? renameSync : linkSync)(temporary, path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const reason =
      code === "EEXIST" ? "it exists, and --force is not given" : code === "ENOENT" ? "no such folder" : code;
    throw new KeyproofError(`cannot write ${quoted(path)}: ${reason}`);
  } finally {
    rmSync(temporary, { force: true });
  }
}

try {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const text = values.help ? USAGE : run(positionals, values);
  if (values.out === undefined) process.stdout.write(text);
  else save(values.out, text, values.force ?? false);
} catch (error) {
  // Node's own errors about files and arguments carry a code. Anything else is a bug, and keeps its trace.
  if (!(error instanceof KeyproofError || (error instanceof Error && "code" in error))) throw error;
  console.error(`error: ${error.message.replace(/(?!\n)\p{Cc}/gu, "?")}`);
  process.exitCode = 2;
}
