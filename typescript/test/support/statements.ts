/** Checks of a compiled statement against the software ciphers. */

import assert from "node:assert/strict";
import {
  type Cipher,
  cipherNamed,
  circuitInput,
  circuitOf,
  type Curve,
  encryptVerifiably,
  mac,
  type MacMode,
  publicSignals,
  type KeyStatement,
  type Value,
} from "../../src/index.ts";
import { range } from "../../src/integers.ts";
import { circuitSource } from "../../src/node/index.ts";
import { inspected } from "./circom.ts";
import type { System } from "./constraints.ts";
import { seededBytes, seededKey, seededValue, vectors } from "./vectors.ts";

const CHALLENGE = "a fresh challenge";

/** The circuit gives the statement's signals, and no wire of its witness can change alone. */
export async function checkStatement(system: System, statement: KeyStatement, key: Value): Promise<void> {
  const witness = await system.witness(circuitInput(statement, key, CHALLENGE));
  assert.deepEqual(witness.slice(1, 1 + system.r1cs.publicSignals), publicSignals(statement, CHALLENGE));
  assert.deepEqual(system.freeWires(witness), []);
}

export async function checkBlockVectors(system: System, cipher: Cipher): Promise<void> {
  for (const [index, { key, plaintext, ciphertext }] of vectors(cipher.name).entries()) {
    const statement: KeyStatement = { kind: "block", cipher, plaintext, ciphertext };
    if (index === 0) await checkStatement(system, statement, key);
    else assert.deepEqual(await system.publicSignals(circuitInput(statement, key)), publicSignals(statement));
  }
}

export async function checkMacCircuit(
  name: string,
  curve: Curve,
  mode: MacMode,
  bytes: number,
): Promise<System> {
  const cipher = cipherNamed(name);
  const [key, message] = [seededKey(cipher), seededBytes("message", bytes)];
  const statement: KeyStatement = {
    kind: "mac",
    cipher,
    mode,
    message,
    tag: mac(cipher, key, message, { mode }),
  };
  const system = await inspected(circuitSource(circuitOf(statement)), curve);
  await checkStatement(system, statement, key);
  return system;
}

/** Tries a counter that wraps, one that carries out of 128 bits, and one that does neither. */
export async function checkEncryptionCircuit(name: string, curve: Curve, blocks: number): Promise<System> {
  const cipher = cipherNamed(name);
  const system = await inspected(circuitSource({ kind: "encryption", cipher, blocks }), curve);
  const size = cipher.modulus ?? 1n << BigInt(cipher.blockBits);
  const plaintext = range(blocks).map((index) => seededValue(cipher, `block ${index}`));
  for (const nonce of [size - 1n, (2n ** 128n - 1n) % size, seededValue(cipher, "nonce")]) {
    const request = {
      cipher,
      curve,
      nonce,
      plaintext,
      key: seededKey(cipher),
      keySalt: 11n,
      plaintextSalt: 12n,
    };
    const { statement, input } = encryptVerifiably(request, CHALLENGE);
    const witness = await system.witness(input);
    assert.deepEqual(witness.slice(1, 1 + system.r1cs.publicSignals), publicSignals(statement, CHALLENGE));
    assert.deepEqual(system.freeWires(witness), []);
  }
  return system;
}
