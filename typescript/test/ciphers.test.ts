import assert from "node:assert/strict";
import { createCipheriv } from "node:crypto";
import { test } from "node:test";
import {
  cipherNamed,
  counterDecrypt,
  counterEncrypt,
  mac,
  mimcFeistel,
  mimcHash,
  mimcSponge,
} from "../src/index.ts";
import { range } from "../src/integers.ts";
import {
  checkVectors,
  isLarge,
  seededBytes,
  seededKey,
  seededValue,
  VECTOR_CIPHERS,
  vectors,
} from "./support/vectors.ts";

const integer = (bytes: Uint8Array) => BigInt(`0x${Buffer.from(bytes).toString("hex")}`);

for (const name of VECTOR_CIPHERS.filter((name) => !isLarge(name))) {
  test(`${name} agrees with its vectors`, () => checkVectors(name));
}

test("the MiMC hashes agree with gnark's and circomlib's", () => {
  for (const name of ["mimc5-bn254", "mimc5-bls12-381", "mimc7-bn254"]) {
    for (const { key, inputs, output } of vectors(`${name}-hash`)) {
      assert.equal(String(mimcHash(cipherNamed(name), inputs, { key })), output);
    }
  }
  for (const { key, input, output } of vectors("mimcsponge-bn254-feistel")) {
    assert.deepEqual(mimcFeistel(input, { key }).map(String), output);
  }
  for (const { key, inputs, outputs } of vectors("mimcsponge-bn254-hash")) {
    assert.deepEqual(mimcSponge(inputs, { key, outputs: outputs.length }).map(String), outputs);
  }
});

test("CMAC and CBC-MAC agree with their vectors", () => {
  for (const mode of ["cmac", "cbc-mac"] as const) {
    for (const { key, message, tag } of vectors(`aes-128-${mode}`)) {
      assert.equal(
        mac(cipherNamed("aes-128"), key, Buffer.from(message, "hex"), { mode }),
        BigInt(`0x${tag}`),
      );
    }
  }
});

test("the prefixed MAC is OpenSSL's CBC over the length and the zero-padded message", () => {
  const key = seededBytes("key", 32);
  for (const length of range(40)) {
    const message = seededBytes("message", length);
    const padded = Buffer.alloc(16 + 16 * Math.ceil(length / 16));
    padded.writeUInt32BE(length, 12);
    padded.set(message, 16);
    const expected = createCipheriv("aes-256-cbc", key, Buffer.alloc(16)).update(padded).subarray(-16);
    assert.equal(mac(cipherNamed("aes-256"), key, message), integer(expected));
  }
});

test("counter mode is OpenSSL's, across the counter's wrap", () => {
  const [key, nonce, text] = [seededBytes("key", 16), Buffer.alloc(16, 0xff), seededBytes("text", 48)];
  const blocks = (bytes: Uint8Array) => range(3).map((index) => bytes.subarray(16 * index, 16 * index + 16));
  const expected = blocks(createCipheriv("aes-128-ctr", key, nonce).update(text)).map(integer);
  assert.deepEqual(counterEncrypt(cipherNamed("aes-128"), key, nonce, blocks(text)), expected);
});

test("counter mode decrypts what it encrypts", () => {
  for (const cipher of ["mimc7-bn254", "speedy", "lowmc-21-16-3-5"].map(cipherNamed)) {
    const [key, nonce] = [seededKey(cipher), seededValue(cipher, "nonce")];
    const plaintext = range(5).map((index) => seededValue(cipher, `block ${index}`));
    assert.deepEqual(
      counterDecrypt(cipher, key, nonce, counterEncrypt(cipher, key, nonce, plaintext)),
      plaintext,
    );
  }
});
