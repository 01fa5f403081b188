/** Every published `block` circuit at full size, against the vectors, the manual and the Rust build. */

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cipherNamed, type Curve, publicSignals } from "../../src/index.ts";
import { circuitSource } from "../../src/node/index.ts";
import { inspected, scratchFolder } from "../support/circom.ts";
import { witnessValues } from "../support/constraints.ts";
import { PUBLISHED_COUNTS } from "../support/docs.ts";
import { keyproof, rustCount } from "../support/rust.ts";
import { checkBlockVectors } from "../support/statements.ts";
import { vectors } from "../support/vectors.ts";

test("the manual lists every shipped cipher", () => assert.equal(PUBLISHED_COUNTS.length, 12));

for (const { name, o1, o2 } of PUBLISHED_COUNTS) {
  const cipher = cipherNamed(name);
  const source = circuitSource({ kind: "block", cipher });
  // A bit cipher takes one curve at each level, which halves the compiling.
  const o2Curve: Curve = name.endsWith("bn254") ? "bn254" : "bls12-381";
  const o1Curve: Curve = name.endsWith("bls12-381") ? "bls12-381" : "bn254";

  test(`${name} at --O2 on ${o2Curve}`, async (t) => {
    const system = await inspected(source, o2Curve);
    await checkBlockVectors(system, cipher);
    assert.equal(system.r1cs.constraints.length, o2);
    keyproof("audit", system.compiled.r1cs);

    const rust = rustCount("block", "--cipher", name, "--curve", o2Curve);
    t.diagnostic(`${o2} constraints; Rust has ${rust}`);
    assert(Math.abs(o2 - rust) <= 0.02 * rust, `${o2} constraints is not within 2% of Rust's ${rust}`);
  });

  test(`${name} at --O1 on ${o1Curve}`, async () => {
    // Only the S-box ciphers have constants that differ by field.
    const wasm = name === "speedy-7-192" || name === "aes-256";
    const system = await inspected(source, o1Curve, { optimisation: 1, wasm });
    if (wasm) await checkBlockVectors(system, cipher);
    assert.equal(system.r1cs.constraints.length, o1);
    keyproof("audit", system.compiled.r1cs);
  });

  test(`${name} has Rust's public signals`, () => {
    const { key, plaintext, ciphertext } = vectors(name).at(-1)!;
    const [keyFile, witness] = ["key", "block.wtns"].map((file) => join(scratchFolder(), file));
    writeFileSync(keyFile, key);
    keyproof(
      "export",
      "wtns",
      "block",
      "--cipher",
      name,
      "--key",
      keyFile,
      "--plaintext",
      plaintext,
      "-o",
      witness,
    );
    const ours = publicSignals({ kind: "block", cipher, plaintext, ciphertext });
    assert.deepEqual(witnessValues(readFileSync(witness)).slice(1, 1 + ours.length), ours);
  });
}
