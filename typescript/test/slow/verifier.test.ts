import { Hardfork } from "@ethereumjs/common";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import * as snarkjs from "snarkjs";
import { CURVES } from "../../src/field.ts";
import { readProof } from "../../src/groth16.ts";
import { encodeProof, SCALAR_MODULUS, verifierCalldata, verify, type VerifyingKey } from "../../src/index.ts";
import { range } from "../../src/integers.ts";
import { solidityVerifier } from "../../src/node/solidity.ts";
import { encodeG1, encodeG2, encodeWord, PAIRINGS } from "../../src/points.ts";
import { withWorkers } from "../../src/snarkjs.ts";
import { testProver } from "../support/prover.ts";
import { deployed, FALSE, TRUE } from "../support/evm.ts";
import { g1Json, g2Json, rerandomised, strayG2 } from "../support/forgeries.ts";

// Three public signals, like a `block` statement. The last is in no constraint.
const CIRCUIT = `pragma circom 2.1.0;
template Cube() {
    signal input offset;
    signal input unused;
    signal input secret;
    signal square <== secret * secret;
    signal output out <== square * secret + offset;
}
component main {public [offset, unused]} = Cube();`;

for (const curve of CURVES) {
  describe(`the ${curve} verifiers`, async () => {
    const { verifyingKey, prove } = await testProver(CIRCUIT, curve);
    const { proof, publicSignals } = await prove({ offset: 5, unused: 0, secret: 3 });
    const calldata = verifierCalldata(proof, publicSignals);
    const source = solidityVerifier(verifyingKey);
    const { abi, call } = await deployed(source);
    const answer = async (bytes: string, signals: bigint[], contract = call) =>
      (await contract(abi.encodeFunctionData("verify", [bytes, signals]))).output;
    const { a, b, c } = readProof(proof);
    const [aHex, bHex, cHex] = [encodeG1(curve, a), encodeG2(curve, b), encodeG1(curve, c)];

    test("accept what snarkjs proves and accepts", async (t) => {
      assert.deepEqual(publicSignals, [32n, 5n, 0n]);
      assert(await withWorkers(() => snarkjs.groth16.verify(verifyingKey, publicSignals.map(String), proof)));
      assert(verify(verifyingKey, publicSignals, proof));
      assert(verify(verifyingKey, publicSignals, rerandomised(proof)));
      assert.equal(await answer(encodeProof(proof), publicSignals), TRUE);
      const receipt = await call(calldata);
      assert.equal(receipt.output, TRUE);
      t.diagnostic(`verifyProof with 3 signals: ${receipt.gas} gas`);
    });

    test("refuse each signal changed, or raised by the modulus", async () => {
      for (const [index, signal] of publicSignals.entries()) {
        const changed = publicSignals.with(index, signal + 1n);
        const aliased = publicSignals.with(index, signal + SCALAR_MODULUS[curve]);
        assert(!verify(verifyingKey, changed, proof));
        assert.throws(() => verify(verifyingKey, aliased, proof), /at or above the field's modulus/);
        assert.throws(() => verifierCalldata(proof, aliased), /at or above the field's modulus/);
        assert.equal(await answer(encodeProof(proof), changed), FALSE);
        assert.equal(
          (await call(calldata.slice(0, -3 * 64) + aliased.map(encodeWord).join(""))).output,
          FALSE,
        );
      }
    });

    test("refuse the wrong number of signals or bytes", async () => {
      assert.throws(
        () => verify(verifyingKey, publicSignals.slice(0, 2), proof),
        /takes 3 public signals, not 2/,
      );
      assert.equal(await answer(encodeProof(proof), publicSignals.slice(0, 2)), FALSE);
      assert.equal(await answer(encodeProof(proof), [...publicSignals, 0n]), FALSE);
      assert.equal(await answer(`${encodeProof(proof)}00`, publicSignals), FALSE);
      assert(!(await call(calldata.slice(0, -64))).succeeded);
    });

    test("refuse unreduced, off-curve and wrong-subgroup points", async () => {
      const { x, y } = a.toAffine();
      const coordinates = (...values: bigint[]) =>
        values.map((v) => v.toString(16).padStart(aHex.length / 2, "0"));
      for (const bad of [
        [x + PAIRINGS[curve].fields.Fp.ORDER, y],
        [x, y + 1n],
      ]) {
        assert.equal(await answer(`0x${coordinates(...bad).join("")}${bHex}${cHex}`, publicSignals), FALSE);
        assert.throws(
          () => verify(verifyingKey, publicSignals, { ...proof, pi_a: [...bad, 1].map(String) }),
          /pi_a/,
        );
      }
      const stray = strayG2(curve);
      assert.equal(await answer(`0x${aHex}${encodeG2(curve, stray)}${cHex}`, publicSignals), FALSE);
      assert.throws(() => verify(verifyingKey, publicSignals, { ...proof, pi_b: g2Json(stray) }), /subgroup/);
    });

    test("refuse points at infinity even where the pairing equation holds", async () => {
      // In this key alpha = G, beta = 2H, gamma = H and delta = 3H, and the one signal is 0, so L = G.
      // Then e(A, B) = e(G, H)^3 e(C, H)^3, which (3G, H, 0) and (0, H, -G) and (G, 0, -G) satisfy.
      const [g, h] = [PAIRINGS[curve].G1.Point.BASE, PAIRINGS[curve].G2.Point.BASE];
      const known: VerifyingKey = {
        ...verifyingKey,
        nPublic: 1,
        vk_alpha_1: g1Json(g),
        vk_beta_2: g2Json(h.double()),
        vk_gamma_2: g2Json(h),
        vk_delta_2: g2Json(h.multiply(3n)),
        IC: [g1Json(g), g1Json(g)],
      };
      const contract = await deployed(solidityVerifier(known));
      const attempt = (x: bigint, y: bigint, z: bigint) => {
        const points = [encodeG1(curve, g.multiplyUnsafe(x)), encodeG2(curve, h.multiplyUnsafe(y))];
        return answer(`0x${points.join("")}${encodeG1(curve, g.multiplyUnsafe(z))}`, [0n], contract.call);
      };
      const minusOne = SCALAR_MODULUS[curve] - 1n;
      assert.equal(await attempt(6n, 1n, 1n), TRUE);
      assert.equal(await attempt(3n, 1n, 0n), FALSE);
      assert.equal(await attempt(0n, 1n, minusOne), FALSE);
      assert.equal(await attempt(1n, 0n, minusOne), FALSE);
      assert.throws(() => verify(known, [0n], { ...proof, pi_c: ["0", "1", "0"] }), /infinity/);
      assert.throws(() => verify(known, [0n], { ...proof, pi_c: ["0", "0", "1"] }), /zero/);
    });

    test("refuse a key with no phase-2 contribution", () => {
      const uncontributed = { ...verifyingKey, vk_delta_2: verifyingKey.vk_gamma_2 };
      assert.throws(() => solidityVerifier(uncontributed), /no phase-2 contribution/);
      assert.throws(() => verify(uncontributed, publicSignals, proof), /no phase-2 contribution/);
    });

    test("refuse a key whose beta is its gamma or delta", () => {
      for (const vk_beta_2 of [verifyingKey.vk_gamma_2, verifyingKey.vk_delta_2]) {
        const degenerate = { ...verifyingKey, vk_beta_2 };
        assert.throws(() => solidityVerifier(degenerate), /beta is its gamma or delta/);
        assert.throws(() => verify(degenerate, publicSignals, proof), /beta is its gamma or delta/);
      }
    });

    test("work without the optimiser, and through the IR", async () => {
      for (const settings of [{ optimizer: { enabled: false } }, { viaIR: true }]) {
        assert.equal((await (await deployed(source, settings)).call(calldata)).output, TRUE);
      }
    });

    test("deploy with the most signals allowed", async () => {
      const most = curve === "bn254" ? 300 : 150;
      const withSignals = (count: number) => ({
        ...verifyingKey,
        nPublic: count,
        IC: range(count + 1).map(() => g1Json(PAIRINGS[curve].G1.Point.BASE)),
      });
      const largest = await deployed(solidityVerifier(withSignals(most)), { optimizer: { enabled: false } });
      assert.equal(BigInt((await largest.call(abi.encodeFunctionData("SIGNAL_COUNT"))).output), BigInt(most));
      assert.throws(() => solidityVerifier(withSignals(most + 1)), /public signals, not/);
    });

    if (curve === "bls12-381") {
      test("refuse every proof on a chain without EIP-2537", async () => {
        assert.equal((await (await deployed(source, {}, Hardfork.Cancun)).call(calldata)).output, FALSE);
      });
    }
  });
}
