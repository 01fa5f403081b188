import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { bountySources, Chain, compileSolidity, failure } from "../../examples/dapp/chain.ts";
import { CURVES } from "../src/field.ts";
import {
  type BlockStatement,
  bountyChallenge,
  bountyTerms,
  cipherNamed,
  circuitInput,
  circuitOf,
  claimCalldata,
  mac,
  type Proof,
  publicSignals,
  SCALAR_MODULUS,
  type Statement,
  verify,
} from "../src/index.ts";
import { circuitSource, solidityVerifier } from "../src/node/index.ts";
import { testProver } from "./support/circom.ts";
import { rerandomised } from "./support/forgeries.ts";

const [FUNDER, WINNER, THIEF, RELAYER] = ["11", "22", "33", "44"].map((byte) => `0x${byte.repeat(20)}`);
const NOBODY = `0x${"00".repeat(20)}`;
const REWARD = 10n ** 18n;
const DAY = 86_400n;
const KEY = 0xc0ffee_0123_4567_89abn;

const RECIPIENTS = `// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;
contract Refuser {}
contract Reenterer {
    bytes private again;
    bytes4 public refusal;
    function arm(bytes calldata data) external { again = data; }
    receive() external payable {
        (bool accepted, bytes memory reason) = msg.sender.call(again);
        if (!accepted) refusal = bytes4(reason);
    }
}`;

for (const curve of CURVES) {
  describe(`a key bounty on ${curve}`, async () => {
    const cipher = cipherNamed(`mimc5-${curve}`);
    const block: BlockStatement = {
      kind: "block",
      cipher,
      plaintext: 42n,
      ciphertext: cipher.encrypt(KEY, 42n),
    };
    const message = new TextEncoder().encode("collect the reward");
    const tagged: Statement = { kind: "mac", cipher, message, tag: mac(cipher, KEY, message) };

    async function build(statement: Statement) {
      const { verifyingKey, prove } = await testProver(circuitSource(circuitOf(statement)), curve);
      const sources = { "Verifier.sol": solidityVerifier(verifyingKey), "Recipients.sol": RECIPIENTS };
      return {
        statement,
        verifyingKey,
        prove,
        contracts: compileSolidity({ ...bountySources(), ...sources }),
      };
    }
    const blockBuild = await build(block);

    /** A new chain with a verifier and a funded bounty. Their addresses are the same each time. */
    async function open({ statement, prove, contracts } = blockBuild, chainId = 1) {
      const { KeyBounty } = contracts;
      const chain = await Chain.start(chainId);
      await chain.fund(FUNDER, 10n * REWARD);
      const verifier = await chain.deploy(FUNDER, contracts.Groth16Verifier);
      const terms = bountyTerms(statement);
      const lock = (signals = terms.signals, deadline = chain.timestamp + DAY, value = REWARD) =>
        chain.deploy(FUNDER, KeyBounty, [verifier, terms.statementDigest, signals, deadline], value);
      const contract = await lock();
      const outcome = async (from: string, data: string, to = contract) => {
        const receipt = await chain.send({ from, to, data });
        return receipt.succeeded ? "paid" : failure(KeyBounty, receipt);
      };
      const challenge = (recipient: string) => bountyChallenge({ recipient, contract, chainId });
      return {
        chain,
        contract,
        lock,
        challenge,
        proveFor: async (recipient: string, claimed = statement, key = KEY) =>
          (await prove(circuitInput(claimed, key, challenge(recipient)))).proof,
        claim: (recipient: string, proof: Proof, to?: string) =>
          outcome(RELAYER, claimCalldata(recipient, proof), to),
        reclaim: (from: string) => outcome(from, KeyBounty.abi.encodeFunctionData("reclaim", [from])),
      };
    }
    const proof = await (await open()).proveFor(WINNER);

    test("pays a good claim to its recipient, whoever sends it", async (t) => {
      const { chain, contract } = await open();
      const receipt = await chain.send({ from: THIEF, to: contract, data: claimCalldata(WINNER, proof) });
      assert(receipt.succeeded);
      const balances = await Promise.all([WINNER, THIEF, contract].map((address) => chain.balance(address)));
      assert.deepEqual(balances, [REWARD, 0n, 0n]);
      t.diagnostic(`claim of a block statement: ${receipt.gas} gas`);
    });

    test("pays for the key behind a MAC", async () => {
      const { chain, claim, proveFor } = await open(await build(tagged));
      assert.equal(await claim(WINNER, proof), "InvalidProof");
      assert.equal(await claim(WINNER, await proveFor(WINNER)), "paid");
      assert.equal(await chain.balance(WINNER), REWARD);
    });

    test("refuses a front-run claim, re-randomised or not", async () => {
      const { claim } = await open();
      assert.equal(await claim(THIEF, proof), "InvalidProof");
      assert.equal(await claim(THIEF, rerandomised(proof)), "InvalidProof");
      assert.equal(await claim(WINNER, rerandomised(proof)), "paid");
    });

    test("refuses a replay here, at another bounty and on another chain", async () => {
      const { claim, lock, contract } = await open();
      assert.equal(await claim(WINNER, proof), "paid");
      assert.equal(await claim(WINNER, proof), "AlreadySettled");
      assert.equal(await claim(WINNER, rerandomised(proof)), "AlreadySettled");
      assert.equal(await claim(WINNER, proof, await lock()), "InvalidProof");
      const fork = await open(blockBuild, 2);
      assert.equal(fork.contract, contract);
      assert.equal(await fork.claim(WINNER, proof), "InvalidProof");
    });

    test("refuses an aliased signal and an aliased recipient", async () => {
      const { chain, contract, lock } = await open();
      const { signals } = bountyTerms(block);
      for (const [index, signal] of signals.entries()) {
        await assert.rejects(lock(signals.with(index, signal + SCALAR_MODULUS[curve])), /SignalOutOfRange/);
      }
      const data = claimCalldata(WINNER, proof);
      assert(
        !(await chain.send({ from: THIEF, to: contract, data: `${data.slice(0, 10)}01${data.slice(12)}` }))
          .succeeded,
      );
    });

    test("refuses another key with a plaintext of the claimant's choice", async () => {
      const { claim, proveFor, challenge } = await open();
      const chosen = { ...block, plaintext: cipher.decrypt(1n, block.ciphertext) };
      const forged = await proveFor(THIEF, chosen, 1n);
      assert(verify(blockBuild.verifyingKey, publicSignals(chosen, challenge(THIEF)), forged));
      assert.equal(await claim(THIEF, forged), "InvalidProof");
    });

    test("cannot be opened on part of a statement, with no reward, or too late", async () => {
      const { chain, lock } = await open();
      const { signals } = bountyTerms(block);
      for (const wrong of [[], signals.slice(0, 1), [...signals, 0n]]) {
        await assert.rejects(lock(wrong), /StatementNotPinned/);
      }
      await assert.rejects(lock(signals, chain.timestamp), /DeadlinePassed/);
      await assert.rejects(lock(signals, undefined, 0n), /NoReward/);
    });

    test("belongs to claimants up to the deadline and to the funder after it", async () => {
      const onTime = await open();
      onTime.chain.timestamp += DAY;
      assert.equal(await onTime.reclaim(FUNDER), "DeadlineNotPassed");
      assert.equal(await onTime.claim(WINNER, proof), "paid");
      onTime.chain.timestamp += 1n;
      assert.equal(await onTime.reclaim(FUNDER), "AlreadySettled");

      const late = await open();
      late.chain.timestamp += DAY + 1n;
      assert.equal(await late.claim(WINNER, proof), "DeadlinePassed");
      assert.equal(await late.reclaim(THIEF), "NotFunder");
      assert.equal(await late.reclaim(FUNDER), "paid");
      assert.equal(await late.chain.balance(FUNDER), 10n * REWARD);
    });

    test("survives a recipient that refuses payment or re-enters", async () => {
      const { Refuser, Reenterer, KeyBounty } = blockBuild.contracts;
      const { chain, claim, proveFor } = await open();
      const refuser = await chain.deploy(THIEF, Refuser);
      assert.equal(await claim(refuser, await proveFor(refuser)), "PaymentRefused");

      const to = await chain.deploy(THIEF, Reenterer);
      const good = await proveFor(to);
      await chain.send({
        from: THIEF,
        to,
        data: Reenterer.abi.encodeFunctionData("arm", [claimCalldata(to, good)]),
      });
      assert.equal(await claim(to, good), "paid");
      const { output } = await chain.send({
        from: THIEF,
        to,
        data: Reenterer.abi.encodeFunctionData("refusal"),
      });
      assert.equal(output.slice(0, 10), KeyBounty.abi.getError("AlreadySettled")?.selector);
    });
  });
}

test("no bounty is set on a statement that does not pin its key", () => {
  for (const name of ["lowmc-128-128-10-1", "lowmc-16-128-5-40", "lowmc-129-129-43-4", "speedy-2-192"]) {
    const statement: Statement = { kind: "block", cipher: cipherNamed(name), plaintext: 1n, ciphertext: 2n };
    assert.throws(() => bountyTerms(statement), /not known to pin the key/);
  }
  const cipher = cipherNamed("aes-128");
  assert.throws(
    () => bountyTerms({ kind: "block", cipher, ciphertext: 2n } as Statement),
    /the plaintext is missing/,
  );
  assert.throws(() => bountyTerms({ kind: "mac", cipher, tag: 2n } as Statement), /the message must be/);
});

test("a challenge needs real addresses", () => {
  const target = { recipient: WINNER, contract: FUNDER, chainId: 1 };
  assert.throws(() => bountyChallenge({ ...target, recipient: NOBODY }), /the recipient is the zero address/);
  assert.throws(
    () => bountyChallenge({ ...target, contract: "0x1234" }),
    /the contract must be 0x and 40 hex/,
  );
});
