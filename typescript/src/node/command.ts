#!/usr/bin/env node
import { parseArgs } from "node:util";
import { verifierCalldata } from "../calldata.ts";
import { cipherNamed } from "../ciphers/named.ts";
import { type Circuit, CIRCUIT_VERSION } from "../circuit.ts";
import { KeyproofError, quoted } from "../errors.ts";
import type { Proof, VerifyingKey } from "../groth16.ts";
import { type Integer, toUnsigned } from "../integers.ts";
import type { MacMode } from "../mac.ts";
import { circuitSource, lowmcSource } from "./circom-source.ts";
import { readJson, save } from "./files.ts";
import { packagePath } from "./paths.ts";
import { DEFAULT_NAME, namedSolidityVerifier } from "./solidity.ts";

const USAGE = `Usage: keyproof-circom COMMAND [-o FILE [--force]]

  statement block --cipher C                       a circom file with the statement as its main component
  statement mac --cipher C --bytes N [--mode M]    M is prefixed (default), cbc-mac or cmac
  statement encryption --cipher C --blocks N
  lowmc lowmc-N-K-M-R                              a circom file that defines lowmc_N_K_M_R()
  solidity verification_key.json [--name NAME]     a verifier contract, ${DEFAULT_NAME} by default
  calldata proof.json public.json                  the calldata of its verifyProof

The result goes to standard output, or to FILE, which is replaced only with --force.
The exit status is 0, or 2 for bad input. --version names the package's and the circuits' versions.

Examples:
  keyproof-circom statement mac --cipher aes-128 --mode cmac --bytes 40 -o mac.circom
  keyproof-circom lowmc lowmc-32-32-4-6 -o lowmc.circom
  keyproof-circom solidity verification_key.json -o Verifier.sol
  keyproof-circom calldata proof.json public.json
`;

const OPTIONS = {
  cipher: { type: "string" },
  mode: { type: "string" },
  bytes: { type: "string" },
  blocks: { type: "string" },
  name: { type: "string" },
  out: { type: "string", short: "o" },
  force: { type: "boolean" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "V" },
} as const;
const COMMAND_OPTIONS = ["cipher", "mode", "bytes", "blocks", "name"] as const;

type Options = Partial<Record<(typeof COMMAND_OPTIONS)[number], string>>;

function allowOnly(options: Options, ...allowed: (keyof Options)[]): void {
  const stray = COMMAND_OPTIONS.find((name) => options[name] !== undefined && !allowed.includes(name));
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
        mode: options.mode?.toLowerCase() as MacMode | undefined,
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
  if (is("solidity", 1)) {
    allowOnly(options, "name");
    return namedSolidityVerifier(readJson(first) as VerifyingKey, options.name ?? DEFAULT_NAME);
  }
  allowOnly(options);
  if (is("lowmc", 1)) return lowmcSource(cipherNamed(first));
  if (is("calldata", 2))
    return `${verifierCalldata(readJson(first) as Proof, readJson(second) as Integer[])}\n`;
  throw new KeyproofError(`unknown command, or the wrong number of operands\n\n${USAGE}`);
}

function version(): string {
  const { version } = readJson(packagePath("package.json")) as { version: string };
  return `keyproof-circom ${version}, circuit version ${CIRCUIT_VERSION}\n`;
}

try {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (values.help) process.stdout.write(USAGE);
  else if (values.version) process.stdout.write(version());
  else if (values.out === undefined) process.stdout.write(run(positionals, values));
  else save(values.out, run(positionals, values), values.force ?? false);
} catch (error) {
  // Node's own errors about files and arguments carry a code. Anything else is a bug, and keeps its trace.
  if (!(error instanceof KeyproofError || (error instanceof Error && "code" in error))) throw error;
  console.error(`error: ${error.message.replace(/(?!\n)\p{Cc}/gu, "?")}`);
  process.exitCode = 2;
}
