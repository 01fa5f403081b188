import { id } from "ethers";
import assert from "node:assert/strict";
import { test } from "node:test";
import { range } from "../../src/integers.ts";
import { envelopePublicKey, openEnvelope } from "../../src/notes/index.ts";
import { compileSource } from "../support/circom.ts";
import { System } from "../support/constraints.ts";

const SOURCE = `pragma circom 2.1.5;
include "keyproof/circuits/envelope.circom";
include "circomlib/circuits/babyjub.circom";
include "circomlib/circuits/escalarmulany.circom";

template Both() {
    signal input recipient[2];
    signal input ephemeral;
    signal input message[3];
    signal bits[248] <== KeyproofToBits(248)(ephemeral);
    signal output ourShared[2] <== KeyproofBabyMultiplyUnchecked()(bits, recipient);
    signal output theirShared[2] <== EscalarMulAny(248)(bits, recipient);
    signal output theirPoint[2];
    (theirPoint[0], theirPoint[1]) <== BabyPbk()(ephemeral);
    signal output envelope[6] <== KeyproofEncryptTo(3)(recipient, ephemeral, message);
}
component main = Both();`;

const seeded = (label: string) => BigInt(id(label)) >> 8n;

test("the curve's templates agree with circomlib's, and only the recipient opens an envelope", async () => {
  const system = new System(await compileSource(SOURCE, "bn254", { optimisation: 1 }), "bn254");
  const ephemerals = [
    1n,
    2n,
    7n,
    1n << 247n,
    (1n << 248n) - 1n,
    ...range(3).map((index) => seeded(`r ${index}`)),
  ];
  for (const ephemeral of ephemerals) {
    const secret = seeded(`secret ${ephemeral}`);
    const message = [0n, seeded(`message ${ephemeral}`), system.r1cs.modulus - 1n];
    const signals = await system.publicSignals({ recipient: envelopePublicKey(secret), ephemeral, message });
    const envelope = signals.slice(6);
    assert.deepEqual(signals.slice(0, 2), signals.slice(2, 4));
    assert.deepEqual(envelope.slice(0, 2), signals.slice(4, 6));
    assert.deepEqual(openEnvelope(secret, envelope), message);
    assert.equal(openEnvelope(secret + 1n, envelope), undefined);
    for (const index of envelope.keys()) {
      assert.equal(openEnvelope(secret, envelope.with(index, envelope[index] + 1n)), undefined);
    }
  }
});
