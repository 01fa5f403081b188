/** What is released is kept for good. Add to surface.txt freely, but never change or remove a line. */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import ts from "typescript";
import { bountySources, compileSolidity, contractSources } from "../../examples/dapp/solidity.ts";
import { CIRCUIT_VERSION } from "../src/index.ts";
import { packagePath } from "../src/node/paths.ts";
import { readText } from "./support/docs.ts";

const MANUAL = readText("docs/circom.md");
const MANUALS = MANUAL + readText("docs/page.md") + readText("docs/private-notes.md");
const ENTRIES = {
  keyproof: "typescript/src/index.ts",
  "keyproof/node": "typescript/src/node/index.ts",
  "keyproof/verify": "typescript/src/verify/index.ts",
  "keyproof/notes": "typescript/src/notes/index.ts",
};
const CIRCOM = readdirSync(packagePath("circuits"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".circom"))
  .map((file) => readText(`circuits/${file}`))
  .join("\n");
const MANIFEST = JSON.parse(readText("package.json")) as Record<"exports" | "bin", object>;

function checkSection(title: string, lines: string[]): void {
  const section = readText("typescript/test/surface.txt")
    .split(/^# /m)
    .find((section) => section.startsWith(`${title}\n`));
  assert.deepEqual(lines.toSorted(), section?.trim().split("\n").slice(1));
}

/** A line for the export, and one for each member of an interface. Each must have a comment. */
function describeExport(checker: ts.TypeChecker, symbol: ts.Symbol): string[] {
  const show = (type: ts.Type, flags = ts.TypeFormatFlags.None) =>
    checker.typeToString(type, undefined, flags | ts.TypeFormatFlags.NoTruncation);
  const { name, flags, declarations = [] } = symbol;
  const isInterface = flags & ts.SymbolFlags.Interface;
  const members = isInterface ? checker.getDeclaredTypeOfSymbol(symbol).getProperties() : [];
  for (const item of [symbol, ...members]) {
    assert(item.getDocumentationComment(checker).length > 0, `${item.name} of ${name} has no comment`);
  }
  if (isInterface) {
    return members.map((member) => {
      const optional = member.flags & ts.SymbolFlags.Optional ? "?" : "";
      return `${name}.${member.name}${optional}: ${show(checker.getTypeOfSymbol(member))}`;
    });
  }
  if (ts.isTypeAliasDeclaration(declarations[0])) {
    // A long union has a line for each case, so that it can grow.
    const lines = declarations[0].type.getText().split("\n");
    return lines.map((line) => `${name} = ${line.trim()}`);
  }
  assert(MANUALS.includes(`\`${name}\``), `the manual does not list ${name}`);
  return [`${name}: ${show(checker.getTypeOfSymbol(symbol), ts.TypeFormatFlags.InTypeAlias)}`];
}

test("the exports are the released ones, and each is documented", () => {
  const options = {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.es2023.d.ts", "lib.dom.d.ts"],
    types: [],
  };
  const program = ts.createProgram(Object.values(ENTRIES).map(packagePath), options);
  const checker = program.getTypeChecker();
  for (const [entry, path] of Object.entries(ENTRIES)) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(packagePath(path))!)!;
    const symbols = checker.getExportsOfModule(module).map((symbol) => checker.getAliasedSymbol(symbol));
    checkSection(
      entry,
      symbols.flatMap((symbol) => describeExport(checker, symbol)),
    );
  }
  checkSection("package.json", [...Object.keys(MANIFEST.exports), ...Object.keys(MANIFEST.bin)]);
});

test("the templates and functions that the manual offers are the released ones", () => {
  const offered = new Set(
    [...MANUAL.matchAll(/`([Kk]eyproof[A-Z]\w+|[a-z]+\d?_[a-z\d_]+)\(/g)].map(([, name]) => name),
  );
  const lines = [...offered].map((name) => {
    const found = new RegExp(`^(template|function) ${name}(\\(.*?\\)) \\{([^]*?)^\\}`, "m").exec(CIRCOM);
    assert(found, `no circuit defines ${name}`);
    const [, kind, parameters, body] = found;
    if (kind === "function") return name + parameters;
    const signals = [...body.matchAll(/signal ((?:input|output) [^;]*)/g)].map(([, signal]) => signal);
    return `${name}${parameters}: ${signals.join(", ")}`;
  });
  checkSection("circom", lines);
});

test("the templates, the TypeScript and the manual name one circuit version", () => {
  assert(CIRCOM.includes(`function keyproofCircuitVersion() { return ${CIRCUIT_VERSION}; }`));
  assert(MANUAL.includes(`circuit version ${CIRCUIT_VERSION}`));
});

test("the contracts' ABIs are the released ones, and both verifiers have the interface's", () => {
  const abis = (sources: Record<string, string>) =>
    Object.entries(compileSolidity(sources, { optimizer: { enabled: false } })).map(
      ([name, { abi }]) => [name, abi.format()] as const,
    );
  const contracts = new Map(abis(bountySources()));
  const pool = new Map(abis(contractSources("PrivateNotes.sol", "IGroth16Verifier.sol")));
  contracts.set("PrivateNotes", pool.get("PrivateNotes")!);
  for (const curve of ["Bn254", "Bls12381"]) {
    const template = readText(`contracts/Groth16Verifier${curve}.sol.template`);
    const source = template.replaceAll("{{signal_count}}", "3").replace(/\{\{\w+\}\}/g, "00");
    const [[name, abi]] = abis({ "Verifier.sol": source });
    for (const line of contracts.get("IGroth16Verifier")!) assert(abi.includes(line), line);
    contracts.set(`${name} on ${curve}, for 3 signals`, abi);
  }
  for (const [name, abi] of contracts) checkSection(name, abi);
});
