import { getAddress, id, keccak256, solidityPacked } from "ethers";
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bountyChallenge,
  bountyTerms,
  cipherNamed,
  encryptVerifiably,
  mimcSponge,
  circuitInput,
  claimCalldata,
  commitToKey,
  commitToPlaintext,
  contextSignal,
  inputJson,
  mac,
  type MacMode,
  type Proof,
  publicSignals,
  SCALAR_MODULUS,
  type KeyStatement,
} from "../src/index.ts";
import { circuitSource, compile, insecureSetup, lowmcSource } from "../src/node/index.ts";
import { scratchFolder } from "./support/scratch.ts";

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
    contextSignal({ kind: "block", cipher: lowmc }),
    expected(["keyproof", "block", "1", "lowmc-256-128-63-14"], ""),
  );
  assert.equal(
    contextSignal({ kind: "mac", cipher: aes, mode: "cmac", bytes: 40 }, "né"),
    expected(["keyproof", "mac", "1", "aes-128", "cmac", "40"], "né"),
  );
});

test("signals are outputs, inputs, context; wide values are limbs, and a short chunk is not padded", () => {
  const message = new Uint8Array(34).fill(1, 15, 16).fill(2, 31, 32).fill(3, 33);
  const statement: KeyStatement = { kind: "mac", cipher: lowmc, message, tag: (5n << 128n) + 4n };
  const last = contextSignal({ kind: "mac", cipher: lowmc, mode: "prefixed", bytes: 34 });
  assert.deepEqual(publicSignals(statement), [4n, 5n, 2n, 1n, 3n, last]);
});

test("numbers that may have been rounded, and values at or above p, are refused by name", () => {
  assert.equal(inputJson({ x: [1, "0x10", [p - 1n]] }, "bn254"), `{"x":["1","16",["${p - 1n}"]]}`);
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
    /^KeyproofError: the key of aes-256 must be 64 hex digits \(0-9, a-f\), but it has 32$/,
  );
  assert.throws(() => aes.encrypt(`0001 ${hex.slice(4)}`, 0), /but character 5 is not one$/);
  assert.throws(() => aes.encrypt(new Uint8Array(15), 0), /has 16 bytes, not 15/);
});

test("an address in mixed case must have its EIP-55 checksum", () => {
  const contract = `0x${"11".repeat(20)}`;
  const challenge = (recipient: string) => bountyChallenge({ recipient, contract, chainId: 1 });
  for (let seed = 0; seed < 50; seed++) {
    const lower = `${id(`address ${seed}`).slice(0, 34)}abcdefab`;
    const address = getAddress(lower);
    assert.deepEqual(challenge(address), challenge(lower));
    assert.deepEqual(challenge(lower.toUpperCase()), challenge(lower));
    const slip = address.replace(/\d(?!x)/, (digit) => String((Number(digit) + 1) % 10));
    assert.throws(() => getAddress(slip), /checksum/);
    assert.throws(() => challenge(slip), /the recipient fails its EIP-55 checksum/);
    assert.throws(() => claimCalldata(slip, {} as Proof), /the recipient fails/);
    assert.throws(
      () => bountyChallenge({ recipient: contract, contract: slip, chainId: 1 }),
      /the contract fails/,
    );
  }
});

test("a wrong key gets no circuit input", () => {
  const block: KeyStatement = { kind: "block", cipher: aes, plaintext: 1, ciphertext: aes.encrypt(7, 1) };
  const message = new Uint8Array(3);
  assert.throws(() => circuitInput(block, 8), /wrong key/);
  assert.throws(
    () => circuitInput({ kind: "mac", cipher: aes, message, tag: mac(aes, 7, message) }, 8),
    /wrong key/,
  );
});

test("a mode that does not fit is refused", () => {
  for (const length of [0, 17])
    assert.throws(() => mac(aes, 0, new Uint8Array(length), { mode: "cbc-mac" }), /whole chunks of 16/);
  assert.throws(() => mac(mimc, 0, new Uint8Array(), { mode: "cmac" }), /cmac needs AES/);
  assert.throws(() => mac(aes, 0, new Uint8Array(), { mode: "hmac" as MacMode }), /unknown mode "hmac"/);
  assert.throws(() => mac(cipherNamed("lowmc-8-8-1-2"), 0, new Uint8Array(256)), /length does not fit/);
});

test("commitments differ by salt, domain and length", () => {
  const on = { cipher: mimc, curve: "bn254" } as const;
  const commitments = [
    commitToKey({ ...on, key: 5, keySalt: 1 }),
    commitToKey({ ...on, key: 5, keySalt: 2 }),
    commitToPlaintext({ ...on, plaintext: [5], plaintextSalt: 1 }),
    commitToPlaintext({ ...on, plaintext: [5, 0], plaintextSalt: 1 }),
  ];
  assert.equal(new Set(commitments).size, commitments.length);
  assert.throws(
    () => commitToKey({ ...on, curve: "bls12-381", key: 5, keySalt: 1 }),
    /does not work on bls12-381/,
  );
});

test("ciphers that do not exist, or are too large, are refused at once", () => {
  assert.throws(() => cipherNamed("des\x1b[0m"), /unknown cipher "des\\u001b\[0m"/);
  assert.throws(() => cipherNamed("lowmc-128-128-43-4"), /3M bits/);
  assert.throws(() => cipherNamed("lowmc-1024-1024-1-999"), /too large/);
  assert.throws(() => lowmcSource(cipherNamed("lowmc-256-256-85-500")), /too large for circom/);
  assert.throws(() => lowmcSource(aes), /not of the form/);
  assert.throws(() => circuitSource({ kind: "block", cipher: cipherNamed("mimc") }), /no circom template/);
});

test("the test setup refuses what is not an .r1cs file", async () => {
  await assert.rejects(insecureSetup(Buffer.from("pragma circom")), /not an .r1cs file/);
  await assert.rejects(insecureSetup(Buffer.from("r1cs\x01\0\0\0\xff\xff\xff\xff", "latin1")), /cut short/);
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const withCounts = (wires: number, outputs: number) =>
    Buffer.concat([
      Buffer.from("r1cs"),
      words(1, 2, 1, 64, 0, 32, 7, 7, 7, 7, 7, 7, 7, 7, wires, outputs, 0, 0, 0, 0, 0, 2, 0, 0),
    ]);
  await assert.rejects(insecureSetup(withCounts(2, 1)), /on neither/);
  await assert.rejects(insecureSetup(withCounts(2 ** 32 - 1, 1)), /make no sense/);
  await assert.rejects(insecureSetup(withCounts(2, 2 ** 32 - 1)), /make no sense/);
});

test("no bounty is set on a statement that does not pin its key", () => {
  for (const name of ["lowmc-128-128-10-1", "lowmc-16-128-5-40", "lowmc-129-129-43-4", "speedy-2-192"]) {
    const statement: KeyStatement = {
      kind: "block",
      cipher: cipherNamed(name),
      plaintext: 1n,
      ciphertext: 2n,
    };
    assert.throws(() => bountyTerms(statement), /not known to pin the key/);
  }
  const cipher = cipherNamed("aes-128");
  assert.throws(
    () => bountyTerms({ kind: "block", cipher, ciphertext: 2n } as KeyStatement),
    /the plaintext is missing/,
  );
  assert.throws(() => bountyTerms({ kind: "mac", cipher, tag: 2n } as KeyStatement), /the message must be/);
});

test("a challenge needs real addresses", () => {
  const target = { recipient: `0x${"22".repeat(20)}`, contract: `0x${"11".repeat(20)}`, chainId: 1 };
  assert.throws(
    () => bountyChallenge({ ...target, recipient: `0x${"00".repeat(20)}` }),
    /the recipient is the zero address/,
  );
  assert.throws(
    () => bountyChallenge({ ...target, contract: "0x1234" }),
    /the contract must be 0x and 40 hex/,
  );
});

test("slips that no type checker catches in JavaScript are named, and never fall back to a default", () => {
  const untyped = (value: unknown) => value as never;
  const empty = new Uint8Array();
  assert.throws(() => mac(aes, 0, empty, untyped("cmac")), /options must be an object, such as \{ mode \}/);
  assert.throws(() => mimcSponge([1], untyped({ outputCount: 2 })), /unknown option "outputCount"/);
  assert.throws(() => contextSignal({ kind: "block", cipher: aes }, untyped(7)), /text or a Uint8Array/);
  const cipher = untyped("aes-128");
  for (const call of [
    () => contextSignal({ kind: "block", cipher }),
    () => circuitSource({ kind: "block", cipher }),
    () => bountyTerms({ kind: "block", cipher, plaintext: 1, ciphertext: 2 }),
    () => mac(cipher, 0, empty),
    () => lowmcSource(cipher),
  ]) {
    assert.throws(call, /must come from cipherNamed/);
  }
  const secrets = { key: 1, keySalt: 2, plaintext: [3], plaintextSalt: 4 };
  const { statement } = encryptVerifiably({ cipher: aes, curve: "bn254", nonce: 0, ...secrets });
  assert.throws(() => circuitInput(untyped(statement), 1), /comes from encryptVerifiably/);
  assert.throws(() => bountyTerms(untyped(statement)), /takes a block or mac statement/);
});

test("a circom that is not there is named", async () => {
  const options = { curve: "bn254", outputFolder: scratchFolder(), circom: "./absent" } as const;
  await assert.rejects(compile("main.circom", options), /cannot run .*: install circom 2\.1\.5/);
});
