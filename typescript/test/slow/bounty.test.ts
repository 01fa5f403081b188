import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Chain, failure } from "../../../examples/dapp/chain.ts";
import { bountySources, compileSolidity } from "../../../examples/dapp/solidity.ts";
import { CURVES } from "../../src/field.ts";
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
  type KeyStatement,
  verify,
} from "../../src/index.ts";
import { circuitSource, solidityVerifier } from "../../src/node/index.ts";
import { testProver } from "../support/prover.ts";
import { manualExamples, runExample } from "../support/docs.ts";
import { rerandomised } from "../support/forgeries.ts";

const [FUNDER, WINNER, THIEF, RELAYER] = ["11", "22", "33", "44"].map((byte) => `0x${byte.repeat(20)}`);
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
    const tagged: KeyStatement = { kind: "mac", cipher, message, tag: mac(cipher, KEY, message) };

    async function build(statement: KeyStatement) {
      const { files, verifyingKey, prove } = await testProver(circuitSource(circuitOf(statement)), curve);
      const sources = { "Verifier.sol": solidityVerifier(verifyingKey), "Recipients.sol": RECIPIENTS };
      return {
        statement,
        files,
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
      const lock = (signals = terms.pinnedSignals, deadline = chain.timestamp + DAY, value = REWARD) =>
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

    test("is funded and claimed by the manual's example, with ethers", async () => {
      const { files, contracts } = blockBuild;
      const chain = await Chain.start(5);
      await chain.fund(FUNDER, 2n * REWARD);
      const verifier = await chain.deploy(RELAYER, contracts.Groth16Verifier);
      const signer = (from: string) => ({
        provider: null,
        async sendTransaction(request: { to?: string; data: string; value?: bigint }) {
          const receipt = await chain.send({ ...request, from });
          assert(receipt.succeeded, failure(contracts.KeyBounty, receipt));
          return { from, nonce: 0 };
        },
      });
      await runExample(manualExamples("contracts", "The key bounty", "js")[0], {
        ...contracts.KeyBounty,
        ...files,
        statement: block,
        key: KEY,
        verifier,
        funder: signer(FUNDER),
        claimant: signer(RELAYER),
        provider: { getBalance: (address: string) => chain.balance(address) },
        recipient: WINNER,
        chainId: chain.id,
      });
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
      const signals = bountyTerms(block).pinnedSignals;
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
      const signals = bountyTerms(block).pinnedSignals;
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
