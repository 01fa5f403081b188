/** Private notes: the example, then each attack. The tests run in order, on one chain. */

import { babyjubjub } from "@noble/curves/misc.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import * as snarkjs from "snarkjs";
import { Chain } from "../../../examples/dapp/chain.ts";
import { compileSolidity } from "../../../examples/dapp/solidity.ts";
import { ALICE, BOB, deployPool, poolSources, RELAYER } from "../../../examples/notes/pool.ts";
import { threeParties } from "../../../examples/notes/story.ts";
import { encodeProof, loadProver, type Proof, type Prover, type ProverInput } from "../../src/index.ts";
import { range } from "../../src/integers.ts";
import { compress, MODULUS } from "../../src/notes/envelope.ts";
import { readWalletKey } from "../../src/notes/keys.ts";
import { noteWallet, type TransferRequest } from "../../src/notes/index.ts";
import { encodeWord } from "../../src/points.ts";
import { witnessValues } from "../support/constraints.ts";
import { manualExamples, readText, runExample } from "../support/docs.ts";
import { rerandomised } from "../support/forgeries.ts";
import { forgedWitness, system, verifyingKey, zkey } from "../support/notes-circuit.ts";
import "../support/prover.ts";
import { audit } from "../support/rust.ts";

const RIGGED = `// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;
import "DemoToken.sol";
import "PrivateNotes.sol";

contract RiggedToken is DemoToken {
    uint256 fee;
    address target;
    bytes data;
    bytes public answer;
    function setFee(uint256 fee_) external { fee = fee_; }
    function callBack(address target_, bytes calldata data_) external { (target, data) = (target_, data_); }
    function _update(address from, address to, uint256 value) internal override {
        super._update(from, to, value);
        if (fee > 0) super._update(to, address(0), fee);
        address once = target;
        target = address(0);
        if (once != address(0)) (, answer) = once.call(data);
    }
}

contract FillablePool is PrivateNotes {
    constructor(IGroth16Verifier v, IERC20 t) PrivateNotes(v, t) {}
    function setPairs(uint256 count) external { pairs._nextLeafIndex = count; }
}`;

const { wasm } = system.compiled;
const prover = await loadProver({ curve: "bn254", wasm, zkey });
const contracts = compileSolidity({ ...poolSources(verifyingKey), "Rigged.sol": RIGGED });
const rigged = { ...contracts, DemoToken: contracts.RiggedToken, PrivateNotes: contracts.FillablePool };
const { abi } = rigged.PrivateNotes;

const lines: string[] = [];
const examplePool = await deployPool(await Chain.start(), contracts);
const { keys, calls } = await threeParties(examplePool, prover, (line) => lines.push(line));
const [deposit, payment, withdrawal] = calls;

// A second chain with the same addresses, on which the example's calls are good once more.
const chain = await Chain.start();
const pool = await deployPool(chain, rigged);
const refuses = (data: string, message: string, target = pool) =>
  assert.rejects(target.send(ALICE, data), { message });

/** Which word of `transact`'s calldata each field starts at. */
const AT = {
  nullifiers: 0,
  commitments: 2,
  envelopes: 4,
  root: 14,
  recipient: 15,
  withdrawal: 16,
  relayer: 17,
  fee: 18,
  exit: 19,
  proof: 22,
};
const word = (data: string, at: number) => BigInt(`0x${data.slice(10 + 64 * at, 74 + 64 * at)}`);
const withWord = (data: string, at: number, value: bigint) =>
  data.slice(0, 10 + 64 * at) + encodeWord(value) + data.slice(74 + 64 * at);

/** The circuit's input, as a wallet makes it. */
interface Input {
  root: bigint;
  withdrawal: bigint;
  spendingKey: bigint;
  spentAmounts: bigint[];
  spentBlindings: bigint[];
  spentIndices: number[];
  spentSiblings: bigint[][];
  recipients: bigint[][];
  amounts: bigint[];
  ephemerals: bigint[];
}
type Cheat = (input: Input) => Partial<Input>;

/** Proves whatever the generator gives, and checks nothing. */
const forger: Prover = {
  async prove(input) {
    const { proof, publicSignals } = await snarkjs.groth16.prove(zkey, await forgedWitness(input));
    return { proof, publicSignals: publicSignals.map(BigInt) };
  },
};

/** Alice, who after the example has one note of 40, makes a transfer with a changed input. */
function cheating(request: TransferRequest, cheat: Cheat, maker: Prover): Promise<string> {
  const alice = noteWallet(keys[0], examplePool);
  alice.sync(examplePool.logs);
  return alice.transact(
    { prove: (input) => maker.prove({ ...input, ...cheat(input as unknown as Input) }) },
    request,
  );
}

/** The witness of such a transfer, with no proof made. */
function witnessOf(cheat: Cheat): Promise<bigint[]> {
  return new Promise((resolve, reject) => {
    const prove = async (input: ProverInput) => {
      resolve(witnessValues(await forgedWitness(input)));
      throw new Error("no proof is wanted");
    };
    cheating({}, cheat, { prove }).catch(reject);
  });
}

const ORDER_TWO = [0n, MODULUS - 1n];

test("the example ends with the right balances, and the manual has its count and gas", (t) => {
  for (const line of lines) t.diagnostic(line);
  assert.deepEqual(lines.slice(-3), [
    "  In notes, Alice has 40, Bob 4 and Carol 25.",
    "With her viewing key, Carol's accountant sees 25.",
    "Everyone sees that the pool holds 69, and Bob's account 30.",
  ]);
  const manual = readText("docs/private-notes.md");
  const { constraints, publicSignals } = system.r1cs;
  assert(constraints.length + publicSignals < 2 ** 15);
  const gas = [...lines.join().matchAll(/([\d,]+) gas/g)].map(([, figure]) => figure);
  assert.equal(gas.length, 3);
  for (const figure of [constraints.length.toLocaleString("en"), ...gas])
    assert(manual.includes(figure), figure);
});

test("the manual's example runs", async () => {
  const own = await deployPool(await Chain.start(), contracts);
  const { contract, chainId, logs } = own;
  const signer = { sendTransaction: ({ data }: { data: string }) => own.send(ALICE, data) };
  const scope = { wasm, zkey, contract, chainId, signer, provider: { getLogs: () => logs } };
  await runExample(manualExamples("private-notes", "Use", "js")[0], scope);
});

test("the audit proves that the inputs determine the outputs", () => {
  audit(system.compiled);
});

test("no wire is free, and no dishonest input satisfies the constraints", async () => {
  const honest = await witnessOf(() => ({}));
  assert(system.satisfied(honest));
  assert.deepEqual(system.freeWires(honest), []);
  assert(system.satisfied(await witnessOf(() => ({ amounts: [39n, 1n] }))));

  const plusOrderTwo = ([x, y]: bigint[]) => [MODULUS - x, MODULUS - y];
  const { x, y } = babyjubjub.Point.BASE.toAffine();
  const cheats: Record<string, Cheat> = {
    "more out than in": () => ({ amounts: [1n, 40n] }),
    "a negative amount": () => ({ amounts: [41n, MODULUS - 1n] }),
    "a larger note than the tree has": () => ({ spentAmounts: [41n, 0n], amounts: [1n, 40n] }),
    "a second note that is not in the tree": () => ({ spentAmounts: [40n, 1n], amounts: [1n, 40n] }),
    "a second index for the same place": ({ spentIndices }) => ({
      spentIndices: [spentIndices[0] + 2 ** 20, 0],
    }),
    "the viewing key for the spending key": () => ({ spendingKey: readWalletKey(keys[0]).viewingKey }),
    "another wallet's key": () => ({ spendingKey: readWalletKey(keys[1]).spendingKey }),
    "an ephemeral key of 0": ({ ephemerals }) => ({ ephemerals: [0n, ephemerals[1]] }),
    "an ephemeral key of 249 bits": ({ ephemerals }) => ({ ephemerals: [ephemerals[0], (1n << 248n) + 1n] }),
    "the identity as recipient": ({ recipients }) => ({ recipients: [[0n, 1n], recipients[1]] }),
    "a recipient of mixed order": ({ recipients }) => ({
      recipients: [recipients[0], plusOrderTwo(recipients[1])],
    }),
    "the recipient's x with the other y": ({ recipients }) => ({
      recipients: [[x, MODULUS - y], recipients[1]],
    }),
    "a recipient off the curve": ({ recipients }) => ({ recipients: [[x, y + 1n], recipients[1]] }),
  };
  for (const [name, cheat] of Object.entries(cheats)) assert(!system.satisfied(await witnessOf(cheat)), name);
});

test("a token that takes a fee cannot be deposited", async () => {
  await pool.callToken("setFee", 1);
  await refuses(deposit, "InexactDeposit");
  await pool.callToken("setFee", 0);
});

test("a changed deposit, contract or chain fails", async () => {
  await refuses(withWord(deposit, 0, 1n), "InvalidProof");
  await refuses(deposit, "InvalidProof", await deployPool(chain, rigged));
  const fork = await deployPool(await Chain.start(1), rigged);
  assert.equal(fork.contract, pool.contract);
  await refuses(deposit, "InvalidProof", fork);
});

/** Sends `data` while the token calls the pool with `inner`, which would be good by itself. */
async function sendWithReentry(from: string, data: string, inner: string): Promise<void> {
  await pool.callToken("callBack", pool.contract, inner);
  await pool.send(from, data);
  const [answer] = rigged.DemoToken.abi.decodeFunctionResult(
    "answer",
    (await pool.callToken("answer")).output,
  );
  assert.equal(abi.parseError(answer as string)?.name, "ReentrancyGuardReentrantCall");
}

test("a token cannot re-enter during a deposit", () => sendWithReentry(ALICE, deposit, payment));

test("a ciphertext, tag, ephemeral point or commitment that does not match fails", async () => {
  for (const at of [AT.commitments + 1, ...range(5).map((index) => AT.envelopes + index), AT.envelopes + 7]) {
    await refuses(withWord(payment, at, word(payment, at) + 1n), "InvalidProof");
  }
});

test("a spent note stays spent: replayed, re-randomised, or with its nullifiers plus p", async () => {
  const [ax, ay, bx1, bx0, by1, by0, cx, cy] = range(8).map((index) =>
    String(word(payment, AT.proof + index)),
  );
  const proof: Proof = {
    protocol: "groth16",
    curve: "bn128",
    pi_a: [ax, ay, "1"],
    pi_b: [
      [bx0, bx1],
      [by0, by1],
      ["1", "0"],
    ],
    pi_c: [cx, cy, "1"],
  };
  const [first, second] = [2n, 3n].map(
    (factor) => payment.slice(0, 10 + 64 * AT.proof) + encodeProof(rerandomised(proof, factor)).slice(2),
  );
  await pool.send(RELAYER, first);
  for (const data of [first, second, payment]) await refuses(data, "AlreadySpent");
  const aliased = [0, 1].reduce((data, at) => withWord(data, at, word(data, at) + MODULUS), payment);
  await refuses(aliased, "InvalidProof");
});

test("a changed recipient, relayer, fee, amount or exit fails", async () => {
  await refuses(withWord(withdrawal, AT.recipient, BigInt(ALICE)), "InvalidProof");
  await refuses(withWord(withdrawal, AT.relayer, BigInt(ALICE)), "InvalidProof");
  await refuses(withWord(withdrawal, AT.withdrawal, 31n), "InvalidProof");
  // The sum stays 31, so only the context differs.
  await refuses(withWord(withWord(withdrawal, AT.withdrawal, 1n), AT.fee, 30n), "InvalidProof");
  await refuses(withWord(withdrawal, AT.exit, 1n), "InvalidProof");
});

test("a token cannot re-enter during a withdrawal", async () => {
  await sendWithReentry(RELAYER, withdrawal, withdrawal);
  assert.deepEqual(
    [await pool.tokens(BOB), await pool.tokens(RELAYER), await pool.tokens(pool.contract)],
    [30n, 1n, 69n],
  );
});

// `prover` verifies what it returns, so in the next two tests only the contract stands in the way.
test("a note cannot be spent twice in one transaction", async () => {
  const twice = <Item>([first]: Item[]) => [first, first];
  const cheat: Cheat = (input) => ({
    spentAmounts: twice(input.spentAmounts),
    spentBlindings: twice(input.spentBlindings),
    spentIndices: twice(input.spentIndices),
    spentSiblings: twice(input.spentSiblings),
    amounts: [40n, 40n],
  });
  await refuses(await cheating({}, cheat, prover), "AlreadySpent");
});

test("a root that never existed fails", async () => {
  const cheat: Cheat = ({ recipients: [[owner]], spentBlindings, spentSiblings }) => ({
    root: spentSiblings[0].reduce(compress, compress(compress(owner, 69n), spentBlindings[0])),
    spentAmounts: [69n, 0n],
    spentIndices: [0, 0],
    amounts: [0n, 69n],
  });
  const data = await cheating({}, cheat, prover);
  await refuses(data, "UnknownRoot");
  await refuses(withWord(data, AT.root, 0n), "UnknownRoot");
  await refuses(withWord(data, AT.root, word(withdrawal, AT.root)), "InvalidProof");
});

test("amounts that wrap fail", async () => {
  await refuses(await cheating({}, () => ({ amounts: [69n, MODULUS - 29n] }), forger), "InvalidProof");
  // A withdrawal of p - 1 would add 1 to the notes. It is no uint128, so the call does not decode.
  const unspent = withWord(withWord(withdrawal, AT.nullifiers, 1n), AT.nullifiers + 1, 2n);
  await refuses(withWord(unspent, AT.withdrawal, MODULUS - 1n), "no reason given");
});

test("a recipient of small order fails", async () => {
  const cheat: Cheat = ({ recipients }) => ({ recipients: [ORDER_TWO, recipients[1]] });
  await refuses(await cheating({}, cheat, forger), "InvalidProof");
});

test("a proof of a ciphertext that is not the note's fails", async () => {
  const liar: Prover = {
    async prove(input) {
      const witness = await forgedWitness(input);
      // The lowest bit of the first encrypted amount. Wire 0 is the constant, and the outputs follow.
      witness[76 + 32 * (1 + AT.envelopes + 2)] ^= 1;
      const { proof, publicSignals } = await snarkjs.groth16.prove(zkey, witness);
      return { proof, publicSignals: publicSignals.map(BigInt) };
    },
  };
  await refuses(await cheating({}, () => ({}), liar), "InvalidProof");
});

test("funds can leave a full tree", async () => {
  // The forger's proof of an honest input passes, so the tests above failed for their inputs alone.
  const exit = await cheating({ withdraw: { to: BOB, amount: 40 }, exit: true }, () => ({}), forger);
  await pool.send(ALICE, abi.encodeFunctionData("setPairs", [2 ** 19]));
  await pool.send(RELAYER, exit);
  assert.equal(await pool.tokens(BOB), 70n);
  await refuses(exit, "AlreadySpent");

  const full = await deployPool(await Chain.start(), rigged);
  await full.send(ALICE, abi.encodeFunctionData("setPairs", [2 ** 19]));
  await refuses(deposit, "TreeFull", full);
});
