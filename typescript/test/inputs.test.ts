import { keccak256, solidityPacked } from "ethers";
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  cipherNamed,
  circuitInput,
  commitToKey,
  commitToPlaintext,
  context,
  inputJson,
  mac,
  type MacMode,
  publicSignals,
  SCALAR_MODULUS,
  type Statement,
} from "../src/index.ts";
import { circuitSource, insecureSetup, lowmcSource } from "../src/node/index.ts";

const [aes, mimc, lowmc] = ["aes-128", "mimc5-bn254", "lowmc"].map(cipherNamed);
const p = SCALAR_MODULUS.bn254;

test("the context is Keccak-256 of the length-prefixed fields, then of the challenge", () => {
  const expected = (fields: string[], challenge: string) => {
    const types = fields.flatMap(() => ["uint32", "string"]);
    const digest = keccak256(
      solidityPacked(
        types,
        fields.flatMap((field) => [field.length, field]),
      ),
    );
    return BigInt(keccak256(solidityPacked(["bytes32", "string"], [digest, challenge]))) >> 8n;
  };
  assert.equal(
    context({ kind: "block", cipher: lowmc }),
    expected(["keyproof", "block", "1", "lowmc-256-128-63-14"], ""),
  );
  assert.equal(
    context({ kind: "mac", cipher: aes, mode: "cmac", bytes: 40 }, "né"),
    expected(["keyproof", "mac", "1", "aes-128", "cmac", "40"], "né"),
  );
});

test("signals are outputs, inputs, context; wide values are limbs, and a short chunk is not padded", () => {
  const message = new Uint8Array(34).fill(1, 15, 16).fill(2, 31, 32).fill(3, 33);
  const statement: Statement = { kind: "mac", cipher: lowmc, message, tag: (5n << 128n) + 4n };
  const last = context({ kind: "mac", cipher: lowmc, mode: "prefixed", bytes: 34 });
  assert.deepEqual(publicSignals(statement), [4n, 5n, 2n, 1n, 3n, last]);
});

test("numbers that may have been rounded, and values at or above p, are refused by name", () => {
  assert.deepEqual(inputJson({ x: [1, "0x10", [p - 1n]] }, "bn254"), { x: ["1", "16", [String(p - 1n)]] });
  assert.throws(
    () => inputJson({ x: [0, 2 ** 53] }, "bn254"),
    /"x"\[1\] is a number that JavaScript may have rounded/,
  );
  assert.throws(() => inputJson({ x: 0.5 }, "bn254"), /rounded/);
  assert.throws(() => inputJson({ x: [[p]] }, "bn254"), /"x"\[0\]\[0\] is at or above the field's modulus/);
  assert.throws(() => inputJson({ x: -1 }, "bn254"), /negative/);
  for (const text of ["", " ", "-1", "1e3", "0b1", "1 2"]) {
    assert.throws(() => inputJson({ x: text }, "bn254"), /not a decimal integer/);
  }
  assert.throws(() => mimc.encrypt(p, 0), /the key is at or above/);
  assert.throws(() => aes.encrypt(0, 1n << 128n), /the plaintext is wider than 128 bits/);
});

test("a key reads the same in each of its spellings, and one of the wrong size is refused", () => {
  const hex = "000102030405060708090a0b0c0d0e0f";
  for (const key of [
    hex,
    `\ufeff ${hex.toUpperCase()}\r\n`,
    `0X${hex}`,
    Buffer.from(hex, "hex"),
    BigInt(`0x${hex}`),
  ]) {
    assert.equal(aes.encrypt(key, "00112233445566778899aabbccddeeff"), 0x69c4e0d86a7b0430d8cdb78070b4c55an);
  }
  assert.throws(
    () => cipherNamed("AES-256").encrypt(hex, 0),
    /^KeyproofError: the key of aes-256 must be 64 hex digits$/,
  );
  assert.throws(() => aes.encrypt(new Uint8Array(15), 0), /has 16 bytes, not 15/);
});

test("a wrong key gets no circuit input", () => {
  const block: Statement = { kind: "block", cipher: aes, plaintext: 1, ciphertext: aes.encrypt(7, 1) };
  const message = new Uint8Array(3);
  assert.throws(() => circuitInput(block, 8), /wrong key/);
  assert.throws(
    () => circuitInput({ kind: "mac", cipher: aes, message, tag: mac(aes, 7, message) }, 8),
    /wrong key/,
  );
});

test("a mode that does not fit is refused", () => {
  for (const length of [0, 17])
    assert.throws(() => mac(aes, 0, new Uint8Array(length), "cbc-mac"), /whole chunks of 16/);
  assert.throws(() => mac(mimc, 0, new Uint8Array(), "cmac"), /cmac needs AES/);
  assert.throws(() => mac(aes, 0, new Uint8Array(), "hmac" as MacMode), /unknown mode "hmac"/);
  assert.throws(() => mac(cipherNamed("lowmc-8-8-1-2"), 0, new Uint8Array(256)), /length does not fit/);
});

test("commitments differ by salt, domain and length", () => {
  const commitments = [
    commitToKey(mimc, "bn254", 5, 1),
    commitToKey(mimc, "bn254", 5, 2),
    commitToPlaintext(mimc, "bn254", [5], 1),
    commitToPlaintext(mimc, "bn254", [5, 0], 1),
  ];
  assert.equal(new Set(commitments).size, commitments.length);
  assert.throws(() => commitToKey(mimc, "bls12-381", 5, 1), /does not work on bls12-381/);
});

test("ciphers that do not exist, or are too large, are refused at once", () => {
  assert.throws(() => cipherNamed("des\x1b[0m"), /unknown cipher "des\\u001b\[0m"/);
  assert.throws(() => cipherNamed("lowmc-128-128-43-4"), /3M bits/);
  assert.throws(() => cipherNamed("lowmc-1024-1024-1-999"), /too large/);
  assert.throws(() => lowmcSource("lowmc-256-256-85-500"), /too large for circom/);
  assert.throws(() => lowmcSource("aes-128"), /not of the form/);
  assert.throws(() => circuitSource({ kind: "block", cipher: cipherNamed("mimc") }), /no circom template/);
});

test("the test setup refuses what is not an .r1cs file", async () => {
  await assert.rejects(insecureSetup(Buffer.from("pragma circom")), /not an .r1cs file/);
  await assert.rejects(insecureSetup(Buffer.from("r1cs\x01\0\0\0\xff\xff\xff\xff", "latin1")), /cut short/);
});
