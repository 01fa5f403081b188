import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cipherNamed, circuitInput, mac, type KeyStatement } from "../../src/index.ts";
import { range } from "../../src/integers.ts";
import { circuitSource, lowmcSource } from "../../src/node/index.ts";
import { packagePath } from "../../src/node/paths.ts";
import { compileSource, inspected, withTemplates } from "../support/circom.ts";
import { System } from "../support/constraints.ts";
import { checkMimcTemplates } from "../support/mimc.ts";
import { scratchFolder } from "../support/scratch.ts";
import {
  checkBlockVectors,
  checkEncryptionCircuit,
  checkMacCircuit,
  checkStatement,
} from "../support/statements.ts";
import { seededKey, seededValue, vectors } from "../support/vectors.ts";

test("aes-128 agrees with its vectors", async () => {
  const cipher = cipherNamed("aes-128");
  await checkBlockVectors(await inspected(circuitSource({ kind: "block", cipher }), "bn254"), cipher);
});

for (const [name, curve] of [
  ["speedy-2-192", "bls12-381"],
  ["lowmc-40-250-13-2", "bls12-381"],
] as const) {
  test(`${name} on ${curve} agrees with the software, and refuses values out of range`, async (t) => {
    const cipher = cipherNamed(name);
    const system = await inspected(circuitSource({ kind: "block", cipher }), curve);
    for (const seed of range(4)) {
      const [key, plaintext] = [seededKey(cipher, `key ${seed}`), seededValue(cipher, `block ${seed}`)];
      await checkStatement(
        system,
        { kind: "block", cipher, plaintext, ciphertext: cipher.encrypt(key, plaintext) },
        key,
      );
    }
    t.mock.method(console, "error", () => undefined);
    const zero: KeyStatement = { kind: "block", cipher, plaintext: 0, ciphertext: cipher.encrypt(0, 0) };
    const plaintext = [1n << BigInt(cipher.blockBits)];
    await assert.rejects(system.witness({ ...circuitInput(zero, 0), plaintext }), /Assert Failed/);
  });
}

test("mimc5-bn254 encrypts, decrypts and hashes", () => checkMimcTemplates("mimc5-bn254", "bn254"));

test("the Feistel permutation agrees with its vectors", async () => {
  const system = await inspected(withTemplates("component main = KeyproofMimcFeistel();"), "bn254", {
    pin: "KeyproofMimcFeistel",
  });
  assert.equal(system.r1cs.constraints.length, 660);
  for (const { key, input, output } of vectors("mimcsponge-bn254-feistel")) {
    assert.deepEqual((await system.publicSignals({ key, in: input })).map(String), output);
  }
});

test("the templates compile beside circomlib, and the sponge is circomlib's", async () => {
  const theirs = [
    "mimc",
    "mimcsponge",
    "bitify",
    "gates",
    "comparators",
    "poseidon",
    "sha256/sha256",
    "mux1",
  ];
  const source =
    withTemplates(`${theirs.map((name) => `include "circomlib/circuits/${name}.circom";`).join("\n")}
    template Both() {
        signal input key;
        signal input in[3];
        signal output ours[2] <== KeyproofMimcSponge(3, 2)(key, in);
        signal output theirs[2] <== MiMCSponge(3, 220, 2)(in, key);
    }
    component main = Both();`);
  const system = new System(
    await compileSource(source, "bn254", { pin: "KeyproofMimcSponge beside circomlib's" }),
    "bn254",
  );
  const witness = await system.witness({ key: 9, in: [1, 2, 3] });
  assert.deepEqual(witness.slice(1, 3), witness.slice(3, 5));
  assert.deepEqual(system.freeWires(witness), []);
});

for (const [name, curve, mode, bytes] of [
  ["lowmc-21-16-3-5", "bls12-381", "prefixed", 5],
  ["mimc7-bn254", "bn254", "prefixed", 40],
] as const) {
  test(`the ${mode} MAC of ${bytes} bytes under ${name}`, async () => {
    await checkMacCircuit(name, curve, mode, bytes);
  });
}

test("KeyproofMac checks that a field cipher's chunks fit their bytes", async (t) => {
  const system = await inspected(
    withTemplates("component main = KeyproofMac(mimc5_bn254(), keyproofPrefixed(), 1);"),
    "bn254",
    { pin: "KeyproofMac of 1 byte under mimc5-bn254" },
  );
  const tag = mac(cipherNamed("mimc5-bn254"), 7, Uint8Array.of(255));
  assert.deepEqual(await system.publicSignals({ key: [7], message: [255] }), [tag]);
  assert.equal(system.r1cs.constraints.length, 2 * 330 + 8);
  t.mock.method(console, "error", () => undefined);
  await assert.rejects(system.witness({ key: [7], message: [256] }), /Assert Failed/);
});

test("verifiable encryption", async () => {
  await checkEncryptionCircuit("lowmc-21-16-3-5", "bn254", 2);
});

test("another prime stops the compiler with a message that names the right ones", () => {
  const folder = scratchFolder();
  const descriptor = lowmcSource(cipherNamed("lowmc-3-1-1-2")).replace(/pragma.*/, "");
  for (const main of [
    "KeyproofAesSboxUnchecked()",
    "KeyproofSpeedyUnchecked(1)",
    "KeyproofLowmcUnchecked(lowmc_3_1_1_2())",
  ]) {
    const file = join(folder, "main.circom");
    writeFileSync(
      file,
      `pragma circom 2.1.5;\ninclude "keyproof.circom";\n${descriptor}\ncomponent main = ${main};`,
    );
    const args = [
      packagePath("node_modules/circom2/cli.js"),
      file,
      "--prime",
      "pallas",
      "-l",
      packagePath("circuits"),
    ];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: "/", encoding: "utf8" });
    assert.notEqual(status, 0);
    assert.match(stderr, /keyproof needs --prime bn128 or --prime bls12381/);
  }
});

test("every name is prefixed, and every template on bits says whether it checks them", () => {
  const files = readdirSync(packagePath("circuits"), { recursive: true, encoding: "utf8" });
  const sources = files.filter((file) => file.endsWith(".circom") && !file.endsWith("mimc.circom"));
  const text = sources.map((file) => readFileSync(packagePath(`circuits/${file}`), "utf8")).join("\n");
  const templates = [...text.matchAll(/((?:^\/\/.*\n)*)^template (\w+)/gm)];
  assert(templates.length > 25);
  for (const [, comment, name] of templates) {
    assert.match(name, /^Keyproof/);
    assert.match(comment, /check/i, name);
  }
});
