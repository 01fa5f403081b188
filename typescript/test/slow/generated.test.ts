import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { GENERATED, knownChain } from "../../generate/files.ts";
import { chainForms, checkChain } from "../../generate/sbox-chain.ts";
import { SCALAR_MODULUS } from "../../src/index.ts";
import { packagePath } from "../../src/node/paths.ts";
import { readText } from "../support/docs.ts";

test("circuits/generated is what `npm run generate` writes", () => {
  assert.deepEqual(readdirSync(packagePath("circuits/generated")).sort(), [...GENERATED.keys()].sort());
  for (const [name, text] of GENERATED) {
    assert(readText(`circuits/generated/${name}`) === text(), `${name} is stale: run \`npm run generate\``);
  }
});

test("the generator refuses a chain that misses a row, lets in a wrong pair or is for another field", () => {
  const { table, batches } = knownChain(6);
  const modulus = SCALAR_MODULUS.bn254;
  const forms = chainForms({ table, batches }, modulus);
  assert.throws(() => checkChain(table, forms.slice(0, -1), modulus), /chain is wrong/);
  assert.throws(
    () => checkChain(table, [...forms, forms[0].map(() => 0n).concat(0n, 0n, 0n, 0n)], modulus),
    /chain is wrong/,
  );
  assert.throws(() => checkChain(table, forms, SCALAR_MODULUS["bls12-381"]), /chain is wrong/);
});
