import { Hardfork } from "@ethereumjs/common";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import * as snarkjs from "snarkjs";
import { Chain } from "../../../examples/dapp/chain.ts";
import { compileSolidity } from "../../../examples/dapp/solidity.ts";
import { CURVES } from "../../src/field.ts";
import { readProof } from "../../src/groth16.ts";
import { encodeProof, SCALAR_MODULUS, verifierCalldata, verify, type VerifyingKey } from "../../src/index.ts";
import { range } from "../../src/integers.ts";
import { namedSolidityVerifier, solidityVerifier } from "../../src/node/solidity.ts";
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

    test("serve an heir whose arguments come in another order, beside a second verifier", async (t) => {
      const [g1, g2] = curve === "bn254" ? ["uint256[2]", "uint256[2][2]"] : ["uint256[4]", "uint256[8]"];
      const { Heir, Groth16Verifier } = compileSolidity({
        "Cube.sol": namedSolidityVerifier(verifyingKey, "$Cube"),
        "Other.sol": source,
        "Heir.sol": `// SPDX-License-Identifier: MIT
          pragma solidity ^0.8.24;
          import "Cube.sol";
          import "Other.sol";
          contract Heir is $Cube {
              function act(uint256 n, ${g1} calldata c, uint256[3] calldata s, ${g2} calldata b, ${g1} calldata a)
                  external view returns (uint256)
              { return verifyProof(a, b, c, s) ? n + 1 : 0; }
              function inMemory(uint256 n, ${g1} calldata a, ${g2} calldata b, ${g1} calldata c)
                  external view returns (uint256)
              { return this.verifyProof(a, b, c, [n, 5, 0]) ? n + 1 : 0; }
              function onBytes(uint256 n, bytes calldata proof, uint256[] calldata s) external view returns (uint256)
              { return verify(proof, s) ? n + 1 : 0; }
              // A valid proof lies where verifyProof's own arguments would, but other signals are passed.
              function decoy(${g1} calldata a, ${g2} calldata b, ${g1} calldata c, uint256[3] calldata, uint256[3] calldata s)
                  external view returns (bool)
              { return verifyProof(a, b, c, s); }
          }`,
      });
      const chain = await Chain.start();
      const from = `0x${"11".repeat(20)}`;
      const to = await chain.deploy(from, Heir);
      const send = (name: string, ...args: unknown[]) =>
        chain.send({ from, to, data: Heir.abi.encodeFunctionData(name, args) });
      const result = async (name: string, ...args: unknown[]) => BigInt((await send(name, ...args)).output);
      const [pointA, pointB, pointC] = Groth16Verifier.abi.decodeFunctionData(
        "verifyProof",
        calldata,
      ) as unknown[];
      const wrong = publicSignals.with(0, 33n);

      assert.equal(await result("act", 7, pointC, publicSignals, pointB, pointA), 8n);
      assert.equal(await result("act", 7, pointC, wrong, pointB, pointA), 0n);
      assert.equal(await result("inMemory", 32, pointA, pointB, pointC), 33n);
      assert.equal(await result("inMemory", 33, pointA, pointB, pointC), 0n);
      assert.equal(await result("onBytes", 7, encodeProof(proof), publicSignals), 8n);
      assert.equal(await result("onBytes", 7, encodeProof(proof), wrong), 0n);
      assert.equal(await result("decoy", pointA, pointB, pointC, publicSignals, wrong), 0n);

      const { gas } = await send("act", 7, pointC, publicSignals, pointB, pointA);
      t.diagnostic(`from an heir: ${gas} gas`);
      assert(gas < 1.01 * (await call(calldata)).gas);
    });

    test("take no name that is no identifier, or is in use", () => {
      for (const name of ["", "2fast", "a-b", "A {} contract B", "Prüfer", "A\n"]) {
        assert.throws(() => namedSolidityVerifier(verifyingKey, name), /no Solidity identifier/);
      }
      for (const name of ["mapping", "uint8", "fixed128x18", "verify", "pairs", "SIGNAL_COUNT"]) {
        assert.throws(() => namedSolidityVerifier(verifyingKey, name), /already has a meaning/);
      }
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
