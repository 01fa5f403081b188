import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { SCALAR_MODULUS } from "../../src/field.ts";
import type { Proof, VerifyingKey } from "../../src/groth16.ts";
import { encodeProof, verifierCalldata } from "../../src/index.ts";
import { solidityVerifier } from "../../src/node/index.ts";
import { encodeWord } from "../../src/points.ts";
import { deployed, FALSE, TRUE } from "../support/evm.ts";
import { Sandbox } from "../support/sandbox.ts";

for (const curve of ["bn254", "bls12-381"] as const) {
  describe(`our own setup on ${curve}`, () => {
    const sandbox = Sandbox.withTools();
    const circuit = `block --cipher speedy-5-192 --curve ${curve}`;
    sandbox.ok("keyproof keygen --cipher speedy-5-192 -o key");
    sandbox.ok(`keyproof setup ${circuit} --pk pk --vk vk`);
    sandbox.ok("keyproof prove block --key key --plaintext 07 --pk pk -o proof");
    sandbox.ok("keyproof export snarkjs proof --vk vk -o .");
    const signals = sandbox.json<string[]>("public.json");

    test("snarkjs accepts the .r1cs and the .wtns", () => {
      sandbox.ok(`keyproof export r1cs ${circuit} -o block.r1cs`);
      sandbox.ok(`keyproof export wtns ${circuit} --key key --plaintext 07 -o block.wtns`);
      assert.match(sandbox.ok("snarkjs wtns check block.r1cs block.wtns"), /WITNESS IS CORRECT/);
    });

    test("snarkjs accepts the proof, and only for its own signals", () => {
      assert.match(sandbox.ok("snarkjs groth16 verify verification_key.json public.json proof.json"), /OK/);
      sandbox.write("other.json", JSON.stringify(signals.with(1, "8")));
      sandbox.fails("snarkjs groth16 verify verification_key.json other.json proof.json", 1, /Invalid proof/);
    });

    test("the contract accepts the calldata, and no changed or aliased signal", async () => {
      sandbox.ok("keyproof export solidity --vk vk -o Verifier.sol");
      const source = sandbox.read("Verifier.sol").toString();
      assert.equal(source, solidityVerifier(sandbox.json<VerifyingKey>("verification_key.json")));
      const proof = sandbox.json<Proof>("proof.json");
      const calldata = sandbox.ok("keyproof export calldata proof");
      assert.deepEqual(JSON.parse(sandbox.ok("keyproof export calldata proof --json")), {
        calldata: verifierCalldata(proof, signals),
        proof: encodeProof(proof),
        signals,
      });

      const verifier = await deployed(source);
      assert.equal((await verifier.call(calldata)).output, TRUE);
      for (const signal of signals.map(BigInt)) {
        for (const changed of [signal + 1n, signal + SCALAR_MODULUS[curve]]) {
          const forged = calldata.replace(encodeWord(signal), encodeWord(changed));
          assert.equal((await verifier.call(forged)).output, FALSE);
        }
      }
    });
  });
}
