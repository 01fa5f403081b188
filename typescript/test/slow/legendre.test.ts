import { Field, pow } from "@noble/curves/abstract/modular.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { mod } from "../../src/field.ts";
import { range } from "../../src/integers.ts";
import type { R1cs } from "../../src/node/r1cs.ts";
import { inspected, withTemplates } from "../support/circom.ts";
import { seededBytes, vectors } from "../support/vectors.ts";

const source = (count: number) => withTemplates(`component main = KeyproofLegendre(${count});`);

/** The constraints' coefficients are small integers, so they mean the same modulo any prime. */
function holdsModulo({ constraints, modulus }: R1cs, prime: bigint, witness: bigint[]): boolean {
  const signed = (coefficient: bigint) => (2n * coefficient > modulus ? coefficient - modulus : coefficient);
  return constraints.every((constraint) => {
    const [a, b, c] = constraint.map((terms) =>
      terms.reduce((sum, { wire, coefficient }) => sum + signed(coefficient) * witness[wire], 0n),
    );
    return mod(a * b - c, prime) === 0n;
  });
}

for (const curve of ["bn254", "bls12-381"] as const) {
  test(`the Legendre PRF on ${curve} meets Euler's criterion, and has no bit at zero`, async (t) => {
    const system = await inspected(source(32), curve, { pin: "KeyproofLegendre(32)" });
    const { modulus, constraints } = system.r1cs;
    assert.equal(constraints.length, 3 * 32);
    const key = BigInt(`0x${Buffer.from(seededBytes("legendre", 31)).toString("hex")}`);
    const inputs = range(32).map(BigInt);
    const witness = await system.witness({ key, in: inputs });
    const euler = inputs.map((input) => BigInt(pow(key + input, modulus / 2n, modulus) === 1n));
    assert.deepEqual(witness.slice(1, 33), euler);
    assert.deepEqual(system.freeWires(witness), []);

    t.mock.method(console, "error", () => undefined);
    await assert.rejects(system.witness({ key: modulus - 5n, in: inputs }), /Assert Failed/);
  });
}

test("its constraints take the bits of Ethereum's challenges, and no forgery in a small field", async () => {
  const { r1cs } = await inspected(source(1), "bn254");
  assert.equal(r1cs.wires, 6);

  for (const vector of vectors("legendre-ethereum") as unknown as Record<"p" | "key" | "bits", string>[]) {
    const [prime, key, bits] = [vector.p, vector.key, `0x${vector.bits}`].map(BigInt);
    const field = Field(prime);
    for (const input of range(256).map(BigInt)) {
      const bit = (bits >> (255n - input)) & 1n;
      const square = field.div(bit ? 1n : 47n, key + input);
      assert(holdsModulo(r1cs, prime, [1n, bit, key, input, field.sqrt(square), square]));
    }
  }

  const elements = range(13).map(BigInt);
  for (const sum of elements) {
    const accepted = elements.filter((bit) =>
      elements.some((root) =>
        elements.some((square) => holdsModulo(r1cs, 13n, [1n, bit, sum, 0n, root, square])),
      ),
    );
    const isSquare = elements.some((root) => (root * root) % 13n === sum);
    assert.deepEqual(accepted, sum === 0n ? [] : [BigInt(isSquare)]);
  }
});
