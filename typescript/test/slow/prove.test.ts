import assert from "node:assert/strict";
import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cipherNamed, loadProver, prove, type ProverInput, SCALAR_MODULUS, verify } from "../../src/index.ts";
import { circuitSource, insecureSetup } from "../../src/node/index.ts";
import { compileSource } from "../support/circom.ts";
import { scratchFolder } from "../support/scratch.ts";

const source = (product: string) => `pragma circom 2.2.0;
bus Point() { signal x; signal y; }
bus Path() { Point() stops[2]; signal weights[2]; }
template Walk() {
    input Path() path;
    signal input scale;
    signal output out <== ${product};
    path.weights[0] * path.weights[1] === path.stops[0].x + path.stops[0].y + path.stops[1].x + path.stops[1].y;
}
component main = Walk();`;

const stops = [
  { x: 1, y: 2 },
  { x: 4, y: 5 },
];
const path = { weights: [3, 4], stops };
const input = { path, scale: 10 };

const [walk, twin, block] = await Promise.all([
  compileSource(source("path.stops[1].x * scale"), "bn254"),
  compileSource(source("path.stops[1].y * scale"), "bn254"),
  compileSource(circuitSource({ kind: "block", cipher: cipherNamed("mimc5-bn254") }), "bn254"),
]);
const { zkey, verifyingKey } = await insecureSetup(walk.r1cs);
const files = { curve: "bn254", wasm: walk.wasm, zkey } as const;

function saved(name: string, bytes: Uint8Array): string {
  const file = join(scratchFolder(), name);
  writeFileSync(file, bytes);
  return file;
}

/** Each worker holds a port open. One that was told to end may take a moment on a busy machine. */
async function assertNoWorkers(): Promise<void> {
  for (let tries = 0; process.getActiveResourcesInfo().includes("MessagePort"); tries++) {
    assert(tries < 600, "a worker is still running");
    await new Promise((done) => setTimeout(done, 100));
  }
}

test("a loaded key proves buses again and again, with its files gone", async () => {
  const copies = { wasm: saved("walk.wasm", readFileSync(walk.wasm)), zkey: saved("walk.zkey", zkey) };
  const prover = await loadProver({ curve: "bn254", ...copies });
  for (const file of Object.values(copies)) rmSync(file);
  const results = await Promise.all([
    prover.prove(input),
    prover.prove({ path: [1, 2, 4, 5, 3, 4], scale: 2 }),
  ]);
  assert(verify(verifyingKey, [40], results[0].proof));
  assert(verify(verifyingKey, [8], results[1].proof));
  await assertNoWorkers();
});

test("a key too large for one buffer is read in parts", async () => {
  const padded = saved("large.zkey", zkey);
  truncateSync(padded, 2 ** 31);
  assert(verify(verifyingKey, [40], (await prove({ ...files, zkey: padded }, input)).proof));
});

test("files that are not of one circuit are both named", async () => {
  const named = { ...files, zkey: saved("walk.zkey", zkey) };
  const both = String.raw`the \.zkey ".*walk\.zkey" and the \.wasm ".*main\.wasm" are not of one circuit`;
  await assert.rejects(loadProver({ ...named, wasm: block.wasm }), new RegExp(`${both}: they have \\d+ and`));
  await assert.rejects(
    prove({ ...named, wasm: twin.wasm }, input),
    new RegExp(`${both}: their proof does not`),
  );
  await assertNoWorkers();
  const { wasm } = await compileSource(source("path.stops[1].x * scale"), "bls12-381");
  await assert.rejects(loadProver({ ...named, wasm }), new RegExp(`${both}: they are on different curves`));
  await assert.rejects(loadProver({ ...files, curve: "bls12-381" }), /is on bn254, not bls12-381/);
});

test("a damaged or absent file is named", async () => {
  for (const length of [0, 11, 100, zkey.length - 1]) {
    await assert.rejects(loadProver({ ...files, zkey: zkey.subarray(0, length) }), /\.zkey is not a Groth16/);
  }
  await assert.rejects(loadProver({ ...files, wasm: zkey }), /\.wasm is not a witness generator/);
  await assert.rejects(loadProver({ ...files, zkey: "absent" }), /cannot read the \.zkey "absent": ENOENT/);
});

test("a mistake in the input names its signal", async () => {
  const mistakes: [ProverInput, RegExp][] = [
    [{ path }, /lacks signal "scale"$/],
    [{ ...input, path: { ...path, stops: [stops[0], { x: 4 }] } }, /lacks signal "path.stops\[1\].y"$/],
    [{ ...input, path: { ...path, weights: [3] } }, /"path.weights" must have length 2, not 1/],
    [{ ...input, scale: [1, 2] }, /"scale" must have length 1, not 2/],
    [{ path, scales: 1 }, /has no input signal "scales"/],
    [
      { ...input, path: { ...path, weights: [3, SCALAR_MODULUS.bn254] } },
      /"path.weights"\[1\] is at or above/,
    ],
    [{ ...input, path: { ...path, stops: [{ x: -1, y: 0 }] } }, /"path.stops\[0\].x" is negative/],
    [{ ...input, path: { ...path, weights: [3, 5] } }, /the circuit refuses this input.*Walk/s],
  ];
  for (const [mistake, message] of mistakes) {
    await assert.rejects(prove(files, mistake), { name: "KeyproofError", message });
  }
  const bytes = { ...files, wasm: readFileSync(walk.wasm) };
  await assert.rejects(prove(bytes, { path }), /6 of the circuit's 7 values: give circom's \.sym/);
  await assert.rejects(prove({ ...bytes, sym: walk.r1cs.replace(/r1cs$/, "sym") }, { path }), /"scale"/);
  const statement = {
    ...files,
    wasm: readFileSync(block.wasm),
    zkey: (await insecureSetup(block.r1cs)).zkey,
  };
  await assert.rejects(prove(statement, { plaintext: [1], context: 2 }), /lacks signal "key"$/);
});

test("an abort stops a proof at any step, or in the queue, and leaves no worker", async () => {
  const reason = new Error("the user left");
  const isReason = (error: unknown) => error === reason;
  await assert.rejects(prove(files, input, { signal: AbortSignal.abort(reason) }), isReason);
  for (const stop of ["witness", "polynomials", "points"]) {
    const controller = new AbortController();
    const steps: string[] = [];
    const onProgress = ({ step }: { step: string }) => {
      steps.push(step);
      if (step === "points") assert(process.getActiveResourcesInfo().includes("MessagePort"));
      if (step === stop) controller.abort(reason);
    };
    await assert.rejects(prove(files, input, { signal: controller.signal, onProgress }), isReason);
    assert.equal(steps.indexOf(stop), steps.length - 1);
    await assertNoWorkers();
  }

  const prover = await loadProver(files);
  const waiting = new AbortController();
  const order: string[] = [];
  await Promise.all([
    prover.prove(input, { onProgress: () => waiting.abort(reason) }).then(() => order.push("proved")),
    assert
      .rejects(prover.prove(input, { signal: waiting.signal }), isReason)
      .then(() => order.push("aborted")),
  ]);
  assert.deepEqual(order, ["aborted", "proved"]);
});
