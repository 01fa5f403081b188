/**
 * Counts how many of circomlib's templates `keyproof audit` decides. After `cargo build --release` and
 * `npm ci`, run `npx tsx scripts/audit-circomlib.ts`. It leaves out templates with no outputs, SHA-256,
 * and the inner steps of Poseidon and of the sparse Merkle tree. It checks each pair of witnesses again, with
 * no code of the audit's, and fails if a verdict is not the one listed here.
 */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile, type CompileResult } from "../typescript/src/node/compile.ts";
import { packagePath } from "../typescript/src/node/paths.ts";
import { System } from "../typescript/test/support/constraints.ts";

const BASE = `[
  5299619240641551281634865583518297030282874472190772894086521144482721001553,
  16950150798460657717958625567821834550301663161624707787222815936182638968203]`;

/** The main components of each file. */
const TEMPLATES = {
  babyjub: ["BabyAdd()", "BabyDbl()", "BabyPbk()"],
  binsub: ["BinSub(32)"],
  binsum: ["BinSum(32, 3)"],
  bitify: ["Num2Bits(64)", "Num2Bits_strict()", "Bits2Num(64)", "Bits2Num_strict()", "Num2BitsNeg(64)"],
  comparators: [
    "IsZero()",
    "IsEqual()",
    "LessThan(32)",
    "LessEqThan(32)",
    "GreaterThan(32)",
    "GreaterEqThan(32)",
  ],
  compconstant: ["CompConstant(12345)"],
  escalarmul: [`EscalarMul(8, ${BASE})`],
  escalarmulany: ["Multiplexor2()", "BitElementMulAny()", "SegmentMulAny(8)", "EscalarMulAny(8)"],
  escalarmulfix: ["WindowMulFix()", "SegmentMulFix(2)", `EscalarMulFix(8, ${BASE})`],
  gates: ["XOR()", "AND()", "OR()", "NOT()", "NAND()", "NOR()", "MultiAND(5)"],
  mimc: ["MiMC7(91)", "MultiMiMC7(2, 91)"],
  mimcsponge: ["MiMCFeistel(220)", "MiMCSponge(2, 220, 1)"],
  montgomery: ["Edwards2Montgomery()", "Montgomery2Edwards()", "MontgomeryAdd()", "MontgomeryDouble()"],
  multiplexer: ["EscalarProduct(4)", "Decoder(4)", "Multiplexer(2, 4)"],
  mux1: ["Mux1()"],
  mux2: ["Mux2()"],
  mux3: ["Mux3()"],
  mux4: ["Mux4()"],
  pedersen: ["Window4()", "Segment(2)", "Pedersen(8)"],
  pointbits: ["Bits2Point_Strict()", "Point2Bits_Strict()"],
  poseidon: ["Poseidon(2)"],
  sign: ["Sign()"],
  switcher: ["Switcher()"],
};

/** Those with inputs that leave an output free. All divide 0 by 0, most at inputs that callers must rule out. */
const REFUTED = [
  "BitElementMulAny",
  "Decoder",
  "Edwards2Montgomery",
  "EscalarMulAny",
  "EscalarMulFix",
  "Montgomery2Edwards",
  "MontgomeryAdd",
  "MontgomeryDouble",
  "Pedersen",
  "Segment",
  "SegmentMulAny",
  "SegmentMulFix",
  "Window4",
  "WindowMulFix",
];
/** Its divisors are not zero because of the order of a point, of which the audit knows nothing. */
const UNDECIDED = ["BabyPbk"];

type Verdict = "proved" | "refuted" | "undecided";

function expectedVerdict(name: string): Verdict {
  if (REFUTED.includes(name)) return "refuted";
  return UNDECIDED.includes(name) ? "undecided" : "proved";
}

/** Both must satisfy every constraint, with the same inputs and different outputs. */
function checkWitnesses(compiled: CompileResult, witnesses: string[][]): void {
  const count = (kind: string) => Number(new RegExp(`^${kind}: (\\d+)$`, "m").exec(compiled.log)?.[1]);
  const firstInput = 1 + count("public outputs");
  const end = firstInput + count("public inputs") + count("private inputs");
  assert(end > firstInput, `circom's log does not count the signals:\n${compiled.log}`);
  const system = new System(compiled, "bn254");
  const [first, second] = witnesses.map((witness) => witness.map((x) => BigInt(x) % system.r1cs.modulus));
  for (const witness of [first, second]) {
    assert(witness.length === system.r1cs.wires && witness[0] === 1n && system.satisfied(witness));
  }
  assert.deepEqual(first.slice(firstInput, end), second.slice(firstInput, end));
  assert.notDeepEqual(first.slice(1, firstInput), second.slice(1, firstInput));
}

const keyproof = process.env.KEYPROOF ?? packagePath("target/release/keyproof");
const outputFolder = packagePath("build/circomlib");
const options = {
  curve: "bn254",
  outputFolder,
  optimisation: 1,
  wasm: false,
  libraries: [packagePath("node_modules")],
} as const;
mkdirSync(outputFolder, { recursive: true });

const counts = { proved: 0, refuted: 0, undecided: 0 };
for (const [file, mains] of Object.entries(TEMPLATES)) {
  for (const main of mains) {
    const [name] = main.split("(");
    const source = join(outputFolder, `${name}.circom`);
    writeFileSync(
      source,
      `pragma circom 2.1.5;\ninclude "circomlib/circuits/${file}.circom";\ncomponent main = ${main};\n`,
    );
    const compiled = await compile(source, options);
    const { r1cs } = compiled;
    const run = spawnSync(keyproof, ["audit", r1cs, "--json"], { encoding: "utf8", maxBuffer: 1 << 28 });
    if (run.status !== 0 && run.status !== 1) throw new Error(`${name}: ${run.error?.message ?? run.stderr}`);
    const { verdict, witnesses } = JSON.parse(run.stdout) as { verdict: Verdict; witnesses: string[][] };
    if (verdict === "refuted") checkWitnesses(compiled, witnesses);
    counts[verdict]++;
    const expected = expectedVerdict(name);
    if (verdict !== expected) process.exitCode = 1;
    console.log(`${name.padEnd(20)} ${verdict}${verdict === expected ? "" : `, but listed as ${expected}`}`);
  }
}
const { proved, refuted, undecided } = counts;
console.log(
  `Of ${proved + refuted + undecided}: ${proved} proved, ${refuted} refuted, ${undecided} undecided.`,
);
