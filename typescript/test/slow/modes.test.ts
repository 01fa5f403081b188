import assert from "node:assert/strict";
import { test } from "node:test";
import { inspected } from "../support/circom.ts";
import { checkMimcTemplates } from "../support/mimc.ts";
import { audit, rust, rustCount } from "../support/rust.ts";
import { checkEncryptionCircuit, checkMacCircuit } from "../support/statements.ts";

for (const [name, curve] of [
  ["mimc7-bn254", "bn254"],
  ["mimc5-bls12-381", "bls12-381"],
] as const) {
  test(`${name} encrypts, decrypts and hashes`, () => checkMimcTemplates(name, curve));
}

for (const [name, curve, mode, bytes] of [
  ["aes-128", "bn254", "cmac", 0],
  ["aes-128", "bls12-381", "cmac", 16],
  ["aes-128", "bn254", "cmac", 20],
  ["speedy-2-192", "bn254", "prefixed", 1],
  ["lowmc-21-16-3-5", "bn254", "prefixed", 0],
  ["lowmc-21-16-3-5", "bn254", "cbc-mac", 4],
  ["lowmc-256-16-2-1", "bn254", "prefixed", 33],
  ["mimc5-bls12-381", "bls12-381", "cbc-mac", 62],
] as const) {
  test(`the ${mode} MAC of ${bytes} bytes under ${name}`, async (t) => {
    const { compiled, r1cs } = await checkMacCircuit(name, curve, mode, bytes);
    audit(compiled);
    const count = rustCount(`mac --cipher ${name} --curve ${curve} --mode ${mode} --bytes ${bytes}`);
    t.diagnostic(`${r1cs.constraints.length} constraints; Rust has ${count}`);
    // Rust plans LowMC's parities over a whole message, and the template repeats one block's plan.
    if (!name.startsWith("lowmc")) assert(Math.abs(r1cs.constraints.length - count) <= 0.02 * count);
  });
}

for (const [name, curve] of [
  ["aes-128", "bn254"],
  ["lowmc-256-16-2-1", "bn254"],
  ["mimc5-bls12-381", "bls12-381"],
] as const) {
  test(`verifiable encryption under ${name}`, async () => {
    audit((await checkEncryptionCircuit(name, curve, 2)).compiled);
  });
}

test("the audit notices a private input that --O2 substitutes away", async () => {
  const source = `pragma circom 2.1.5;
    template Sum() {
        signal input a;
        signal input b;
        signal output sum <== a + b;
        signal output square <== a * a;
    }
    component main = Sum();`;
  const [kept, substituted] = await Promise.all(
    ([1, 2] as const).map((optimisation) => inspected(source, "bn254", { optimisation, wasm: false })),
  );
  audit(kept.compiled);
  assert.equal(substituted.r1cs.wires, kept.r1cs.wires - 1);
  assert.equal(rust.run(`keyproof audit '${substituted.compiled.r1cs}'`).status, 1);
});
