import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { type Cipher, cipherNamed } from "../../src/index.ts";
import { packagePath } from "../../src/node/paths.ts";
import { createHash } from "node:crypto";

export interface Vector {
  key: string;
  plaintext: string;
  ciphertext: string;
  message: string;
  tag: string;
  input: [string, string];
  inputs: string[];
  output: string | [string, string];
  outputs: string[];
}

export function vectors(name: string): Vector[] {
  const file = JSON.parse(readFileSync(packagePath(`vectors/${name}.json`), "utf8")) as { vectors: Vector[] };
  assert(file.vectors.length > 0);
  return file.vectors;
}

/** The ciphers of this package that have a file in vectors/. */
export const VECTOR_CIPHERS = readdirSync(packagePath("vectors"))
  .map((file) => file.replace(/\.json$/, ""))
  .filter(
    (name) =>
      /^(aes-(128|256)|lowmc|speedy|mimc)/.test(name) &&
      !/-(hash|feistel|cmac|cbc-mac|gcm|rounds)$/.test(name),
  );

/** LowMC instances whose matrices take seconds to generate. */
export const isLarge = (name: string) => /^lowmc-(1024|512|256-256)/.test(name);

export function checkVectors(name: string): void {
  const cipher = cipherNamed(name);
  const integer = (text: string) => BigInt(cipher.modulus ? text : `0x${text}`);
  for (const { key, plaintext, ciphertext } of vectors(name)) {
    assert.equal(cipher.encrypt(key, plaintext), integer(ciphertext));
    assert.equal(cipher.decrypt(key, ciphertext), integer(plaintext));
  }
}

/** Bytes that depend only on their label. */
export function seededBytes(label: string, length: number): Uint8Array {
  return new Uint8Array(createHash("shake256", { outputLength: length }).update(label).digest());
}

export function seededValue(cipher: Cipher, label: string, bits = cipher.blockBits): bigint {
  const wide = BigInt(`0x${Buffer.from(seededBytes(label, 160)).toString("hex")}`);
  return wide % (cipher.modulus ?? 1n << BigInt(bits));
}

export const seededKey = (cipher: Cipher, label = "key") => seededValue(cipher, label, cipher.keyBits);
