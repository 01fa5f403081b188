/** The published `block` circuits at full size, against the vectors, the manual and the Rust build. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { cipherNamed, type Curve, publicSignals } from "../../src/index.ts";
import { circuitSource } from "../../src/node/index.ts";
import { inspected } from "../support/circom.ts";
import { witnessValues } from "../support/constraints.ts";
import { PUBLISHED_COUNTS } from "../support/docs.ts";
import { audit, rust, rustCount } from "../support/rust.ts";
import { checkBlockVectors } from "../support/statements.ts";
import { vectors } from "../support/vectors.ts";

test("the manual lists every shipped cipher", () => assert.equal(PUBLISHED_COUNTS.length, 12));

// One bit cipher of each family, or all of them for `scripts/test --sweep`.
const names = process.env.KEYPROOF_SWEEP ? /./ : /^(aes-128|lowmc-129-129-43-4|speedy-7-192|mimc)/;

for (const { name, o1, o2 } of PUBLISHED_COUNTS.filter(({ name }) => names.test(name))) {
  const cipher = cipherNamed(name);
  const source = circuitSource({ kind: "block", cipher });
  // A bit cipher takes one curve at each level, which halves the compiling.
  const o2Curve: Curve = name.endsWith("bn254") ? "bn254" : "bls12-381";
  const o1Curve: Curve = name.endsWith("bls12-381") ? "bls12-381" : "bn254";

  test(`${name} at --O2 on ${o2Curve}`, async (t) => {
    const system = await inspected(source, o2Curve);
    await checkBlockVectors(system, cipher);
    assert.equal(system.r1cs.constraints.length, o2);
    audit(system.compiled);

    const count = rustCount(`block --cipher ${name} --curve ${o2Curve}`);
    t.diagnostic(`${o2} constraints; Rust has ${count}`);
    assert(Math.abs(o2 - count) <= 0.02 * count, `${o2} constraints is not within 2% of Rust's ${count}`);
  });

  test(`${name} at --O1 on ${o1Curve}`, async () => {
    // Only the S-box ciphers have constants that differ by field.
    const wasm = name === "speedy-7-192" || name === "aes-256";
    const system = await inspected(source, o1Curve, { optimisation: 1, wasm });
    if (wasm) await checkBlockVectors(system, cipher);
    assert.equal(system.r1cs.constraints.length, o1);
    audit(system.compiled);
  });

  test(`${name} has Rust's public signals`, () => {
    const { key, plaintext, ciphertext } = vectors(name).at(-1)!;
    rust.write("key", key);
    rust.ok(`keyproof export wtns block --cipher ${name} --key key --plaintext ${plaintext} -o ${name}.wtns`);
    const ours = publicSignals({ kind: "block", cipher, plaintext, ciphertext });
    assert.deepEqual(witnessValues(rust.read(`${name}.wtns`)).slice(1, 1 + ours.length), ours);
  });
}
