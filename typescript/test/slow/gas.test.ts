import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as snarkjs from "snarkjs";
import { verifierCalldata } from "../../src/index.ts";
import { solidityVerifier } from "../../src/node/index.ts";
import { packagePath } from "../../src/node/paths.ts";
import { withWorkers } from "../../src/snarkjs.ts";
import { testProver } from "../support/prover.ts";
import { deployed, TRUE } from "../support/evm.ts";

for (const count of [1, 3, 40]) {
  test(`the bn254 verifier takes snarkjs's calldata for no more gas, with ${count} signals`, async (t) => {
    const { files, verifyingKey, prove } = await testProver(
      `pragma circom 2.1.0;
      template Products(n) {
          signal input x;
          signal output out[n];
          for (var i = 0; i < n; i++) out[i] <== x * (x + i);
      }
      component main = Products(${count});`,
      "bn254",
    );
    const { proof, publicSignals } = await prove({ x: 7 });
    const calldata = verifierCalldata(proof, publicSignals);
    const groth16 = readFileSync(
      packagePath("node_modules/snarkjs/templates/verifier_groth16.sol.ejs"),
      "utf8",
    );
    const theirSource = (await withWorkers(() =>
      snarkjs.zKey.exportSolidityVerifier(files.zkey, { groth16 }),
    )) as string;
    const theirArguments = await snarkjs.groth16.exportSolidityCallData(proof, publicSignals.map(String));
    for (const enabled of [true, false]) {
      const verifier = await deployed(solidityVerifier(verifyingKey), { optimizer: { enabled } });
      assert.equal(
        verifier.abi.encodeFunctionData("verifyProof", JSON.parse(`[${theirArguments}]`) as []),
        calldata,
      );
      const ours = await verifier.call(calldata);
      const theirs = await (await deployed(theirSource, { optimizer: { enabled } })).call(calldata);
      const figures = `optimiser ${enabled ? "on" : "off"}: ours ${ours.gas} gas, snarkjs's ${theirs.gas}`;
      t.diagnostic(figures);
      assert.deepEqual([ours.output, theirs.output], [TRUE, TRUE]);
      assert(ours.gas <= theirs.gas, figures);
    }
  });
}
