/** Forged witnesses against the small templates that the ciphers are made of. Wires run outputs, inputs, the rest. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { SPEEDY_SBOX } from "../../src/ciphers/speedy.ts";
import { CURVES } from "../../src/field.ts";
import { cipherNamed, type Curve, SCALAR_MODULUS } from "../../src/index.ts";
import { range, toBits } from "../../src/integers.ts";
import { lowmcSource } from "../../src/node/index.ts";
import { knownChain } from "../../generate/files.ts";
import { compileSource, inspected, withTemplates } from "../support/circom.ts";

const p = SCALAR_MODULUS.bn254;
const bits = (value: number, width: number) => toBits(BigInt(value), width);

function cell(file: string, main: string, curve: Curve = "bn254", definitions = "") {
  const source = `pragma circom 2.1.5;\ninclude "keyproof/circuits/${file}.circom";\n${definitions}\ncomponent main = ${main};`;
  return inspected(source, curve, { optimisation: 1, wasm: false });
}

for (const count of [2, 3, 4, 5, 6, 7]) {
  test(`the XOR of ${count} takes the right output and no other, on every input`, async () => {
    const flip = count % 2;
    const system = await cell("core/xor", `KeyproofXorUnchecked(${count}, ${flip})`);
    assert.equal(system.r1cs.constraints.length, count <= 3 ? 1 : 2);
    for (const input of range(2 ** count).map((value) => bits(value, count))) {
      const parity = input.reduce((sum, bit) => sum ^ bit, flip);
      for (const output of [0, 1, 2, p - 1n])
        assert.equal(system.accepts([output, ...input]), output === parity);
    }
  });
}

for (const curve of CURVES) {
  for (const [name, width, table, constraints] of [
    ["Speedy", 6, SPEEDY_SBOX, 10],
    ["Aes", 8, knownChain(8).table, 20],
  ] as const) {
    test(`the ${name} S-box on ${curve} takes each row, and not with one output bit flipped`, async () => {
      const system = await cell(`generated/${name.toLowerCase()}`, `Keyproof${name}SboxUnchecked()`, curve);
      assert.equal(system.r1cs.constraints.length, constraints);
      for (const [input, output] of table.entries()) {
        assert(system.accepts([...bits(output, width), ...bits(input, width)]));
        assert(!system.accepts([...bits(output ^ (1 << (input % width)), width), ...bits(input, width)]));
      }
      for (const wire of range(width)) assert(system.refuses(1 + wire, 2n) && system.refuses(1 + wire, -1n));
    });
  }
}

test("limbs cannot overlap", async () => {
  const system = await cell("core/bits", "KeyproofUnpack(256)");
  const unpacked = toBits(1n << 128n, 256);
  assert(system.accepts([...unpacked, 0, 1]));
  assert(!system.accepts([...unpacked, 1n << 128n, 0]));
  assert(!system.accepts([...unpacked.with(128, 0).with(127, 2), 1n << 128n, 0]));
});

test("a decomposition wide enough to have an alias does not compile", async () => {
  await assert.rejects(cell("core/bits", "KeyproofToBits(254)"), /second set of bits/);
});

test("a lane's parity cannot be flipped, with or without help from a carry", async () => {
  // Two lanes, 3 and 2 bits wide, that hold 5 and 2. The second is flipped.
  const system = await cell("lowmc", `KeyproofLaneParities(7, 2, ${3 + (2 << 7)}, ${1 << 7})`);
  const sums = 5 + (2 << 7);
  for (const choice of range(32).map((value) => bits(value, 5))) {
    const accepted = system.accepts([...choice.slice(0, 2), sums, ...choice.slice(2)]);
    assert.equal(accepted, choice.join("") === "11011");
  }
  assert(!system.accepts([0, 1, sums, (p + 1n) / 2n, 1, 1]));
});

test("the counter wraps at its bound, and its carry cannot be forged", async () => {
  const system = await cell("counter", "KeyproofCounterUnchecked(8, 2)");
  for (const counter of range(256)) assert.equal(system.accepts([...bits(counter, 8), 255]), counter === 1);
});

test("a short chunk's padding cannot be chosen", async () => {
  const system = await cell("mac", "KeyproofChunkUnchecked(16, 1, 0)");
  assert(system.accepts([...bits(0xab00, 16), 0xab]));
  assert(!system.accepts([...bits(0xab01, 16), 0xab]));
  assert(!system.accepts([...bits(0xab00, 16), 0x1ab]));
});

test("KeyproofEncryptBits refuses 2 and -1 in every input", async () => {
  const descriptor = lowmcSource(cipherNamed("lowmc-12-10-2-3")).replace(/pragma.*/, "");
  const system = await cell("cipher", "KeyproofEncryptBits(lowmc_12_10_2_3())", "bn254", descriptor);
  for (const wire of range(10 + 12).map((input) => 1 + 12 + input)) {
    assert.deepEqual(
      [0n, 1n, 2n, -1n].map((value) => system.refuses(wire, value)),
      [false, false, true, true],
    );
  }
});

test("a LowMC descriptor from a newer package says to upgrade", async () => {
  const descriptor = lowmcSource(cipherNamed("lowmc-3-1-1-2")).replace(/pragma.*/, "");
  const newer = descriptor.replace("Family(), 3, 1, 2, 1,", "Family(), 3, 1, 2, 2,");
  await assert.rejects(cell("cipher", "KeyproofEncrypt(lowmc_3_1_1_2())", "bn254", newer), /upgrade/);
});

test("misuse stops the compiler with its reason", async () => {
  const compile = (main: string, curve: Curve) =>
    compileSource(withTemplates(`component main = ${main};`), curve);
  await assert.rejects(
    compile("KeyproofEncrypt(mimc7_bn254())", "bls12-381"),
    /a bn254 MiMC needs --prime bn128/,
  );
  await assert.rejects(compile("KeyproofMac(mimc7_bn254(), keyproofCbcMac(), 30)", "bn254"), /whole chunks/);
  await assert.rejects(compile("KeyproofMac(mimc7_bn254(), keyproofCmac(), 31)", "bn254"), /cmac needs AES/);
});
