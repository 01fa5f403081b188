/** The wallet, with no circuit. slow/notes.test.ts has proofs and the contract. */

import { babyjubjub } from "@noble/curves/misc.js";
import { Interface } from "ethers";
import assert from "node:assert/strict";
import { test } from "node:test";
import { cipherNamed, counterEncrypt, type Prover } from "../src/index.ts";
import { compress, MODULUS } from "../src/notes/envelope.ts";
import {
  type EventLog,
  newSpendingKey,
  noteWallet,
  openEnvelope,
  type TransferRequest,
} from "../src/notes/index.ts";
import { encode, readNoteAddress } from "../src/notes/keys.ts";

const pool = { contract: `0x${"c0".repeat(20)}`, chainId: 1 };
const events = new Interface(["event NoteMade(uint256, uint256, uint256[5])"]);
const [key, otherKey] = [newSpendingKey(), newSpendingKey()];
const [address, otherAddress] = [key, otherKey].map((key) => noteWallet(key, pool).address);
const mimc = cipherNamed("mimc5-bn254");

function envelope(point: { x: bigint; y: bigint }, sharedX: bigint, message: bigint[]): bigint[] {
  const [factor, mask, first, second] = counterEncrypt(mimc, compress(sharedX, point.x), 0, [
    0n,
    0n,
    ...message,
  ]);
  return [
    point.x,
    point.y,
    first,
    second,
    (factor ** 3n + first * factor ** 2n + second * factor + mask) % MODULUS,
  ];
}

/** The log of a note whose envelope says `amount`, and whose commitment `committed`. */
function made(index: number, to: string, amount: bigint, committed = amount): EventLog {
  const [x, y] = readNoteAddress(to, "to");
  const { Point } = babyjubjub;
  const sealed = envelope(Point.BASE.multiply(5n), Point.fromAffine({ x, y }).multiply(5n).x, [amount, 9n]);
  const log = events.encodeEventLog("NoteMade", [index, compress(compress(x, committed), 9n), sealed]);
  return { address: pool.contract, ...log };
}

const logs = [made(0, address, 5n), made(1, otherAddress, 6n), made(2, address, 7n), made(3, address, 5n)];

test("a wallet finds its own notes, in any order and with repeats, under either key", () => {
  const foreign = { ...made(4, address, 100n), address: `0x${"11".repeat(20)}` };
  for (const text of [` ${key.toUpperCase()}\r\n`, noteWallet(key, pool).viewingKey()]) {
    const wallet = noteWallet(text, pool);
    wallet.sync(logs.slice(0, 2));
    wallet.sync([...logs.toReversed(), ...logs, foreign, made(4, address, 100n, 1n), made(5, address, 0n)]);
    assert.deepEqual(wallet.notes(), [
      { index: 2, amount: 7n },
      { index: 0, amount: 5n },
      { index: 3, amount: 5n },
    ]);
    assert.equal(wallet.balance(), 17n);
  }
});

test("logs with a gap, a changed note or damaged data are refused whole", () => {
  const wallet = noteWallet(key, pool);
  assert.throws(() => wallet.sync([logs[0], logs[2]]), /skip note 1/);
  assert.throws(() => wallet.sync([{ ...logs[0], data: "0x00" }]), /must have 7 words/);
  assert.equal(wallet.balance(), 0n);
  wallet.sync(logs);
  assert.throws(() => wallet.sync([made(1, address, 8n)]), /note 1 has changed/);
  assert.throws(() => wallet.sync([{ ...logs[0], removed: true }]), /removed a log/);
});

test("an envelope opens under the largest secret, and not with a zero put in front", () => {
  const { BASE, Fn } = babyjubjub.Point;
  const secret = Fn.ORDER - 1n;
  const sealed = envelope(BASE, BASE.negate().x, [1n, 2n]);
  assert.deepEqual(openEnvelope(secret, sealed), [1n, 2n]);
  assert.equal(openEnvelope(secret, sealed.toSpliced(2, 0, 0n)), undefined);
});

test("an envelope whose point has small order is not opened", () => {
  // Any multiple of these has x = 0, so the tag would match under every secret.
  for (const y of [1n, MODULUS - 1n])
    assert.equal(openEnvelope(3, envelope({ x: 0n, y }, 0n, [1n, 2n])), undefined);
});

test("a request that cannot work, or would lose funds, is refused before any proof", async () => {
  const prover: Prover = { prove: () => assert.fail("a proof was started") };
  const wallet = noteWallet(key, pool);
  wallet.sync(logs);
  const slip = address.replace(/.$/, (digit) => (digit === "0" ? "1" : "0"));
  const mistakes: [unknown, RegExp][] = [
    [{ pay: { to: address, amount: 18 } }, /balance is too low/],
    [{ pay: { to: address, amount: 13 } }, /more than two notes/],
    [{ pay: { to: slip, amount: 1 } }, /pay.to fails its checksum/],
    [{ pay: { to: wallet.viewingKey(), amount: 1 } }, /pay.to must be a note address/],
    [{ pay: { to: encode("address", [0n, MODULUS - 1n]), amount: 1 } }, /not a point of prime order/],
    [{ pay: { to: address, amount: -1 } }, /pay.amount is negative/],
    [{ deposit: 1n << 128n }, /deposit is wider than 128 bits/],
    [
      { withdraw: { to: "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAe0", amount: 1 } },
      /withdraw.to fails its EIP-55/,
    ],
    [{ withdraw: { to: `0x${"11".repeat(20)}`, amount: 11 }, exit: true }, /exit would lose/],
    [{ withdrawal: 1 }, /unknown option "withdrawal"/],
  ];
  for (const [request, message] of mistakes) {
    await assert.rejects(wallet.transact(prover, request as TransferRequest), {
      name: "KeyproofError",
      message,
    });
  }
  await assert.rejects(
    noteWallet(wallet.viewingKey(), pool).transact(prover, {}),
    /viewing key cannot spend/,
  );
  assert.throws(() => noteWallet(address, pool), /must be a spending key, .*or a viewing key/);
  assert.throws(() => noteWallet(key.slice(0, -1), pool), /the key fails its checksum/);
});
