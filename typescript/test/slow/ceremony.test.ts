import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { insecureSetup } from "../../src/node/index.ts";
import { deployed, TRUE } from "../support/evm.ts";
import { Sandbox } from "../support/sandbox.ts";

// Small enough for real powers of tau, of 2^8, to be made in seconds.
const CIPHER = "lowmc-16-16-2-4";
const CIRCUIT = `block --cipher ${CIPHER}`;
const PROVE = `keyproof prove ${CIRCUIT} --key key --plaintext 0007`;

/** Where a section's body starts in a `.zkey`. */
function sectionStart(zkey: Buffer, section: number): number {
  let offset = 12;
  while (zkey.readUInt32LE(offset) !== section) offset += 12 + Number(zkey.readBigUInt64LE(offset + 4));
  return offset + 12;
}

for (const [curve, name, pointBytes] of [
  ["bn254", "bn128", 64],
  ["bls12-381", "bls12381", 96],
] as const) {
  describe(`a snarkjs ceremony on ${curve}`, () => {
    const sandbox = Sandbox.withTools();
    for (const line of [
      `keyproof keygen --cipher ${CIPHER} -o key`,
      `keyproof export r1cs ${CIRCUIT} --curve ${curve} -o block.r1cs`,
      `snarkjs powersoftau new ${name} 8 0.ptau`,
      "snarkjs powersoftau contribute 0.ptau 1.ptau -e=first",
      "snarkjs powersoftau prepare phase2 1.ptau final.ptau",
      "snarkjs groth16 setup block.r1cs final.ptau 0.zkey",
      "snarkjs zkey contribute 0.zkey final.zkey -e=second",
      "snarkjs zkey export verificationkey final.zkey key.json",
    ]) {
      sandbox.ok(line);
    }
    const ciphertext = sandbox.ok("keyproof encrypt --key key 0007");
    const claim = `--cipher ${CIPHER} --plaintext 0007 --ciphertext ${ciphertext}`;

    test("feeds our prover, whose proof we, snarkjs and the contract accept", async () => {
      sandbox.ok(`${PROVE} --pk final.zkey -o proof`);
      for (const key of ["key.json", "final.zkey"]) sandbox.ok(`keyproof verify proof --vk ${key} ${claim}`);
      sandbox.ok("keyproof export snarkjs proof --vk final.zkey -o out");
      assert.deepEqual(sandbox.json("out/verification_key.json"), sandbox.json("key.json"));
      assert.match(sandbox.ok("snarkjs groth16 verify key.json out/public.json out/proof.json"), /OK/);
      sandbox.ok("keyproof export solidity --vk key.json -o Verifier.sol");
      const verifier = await deployed(sandbox.read("Verifier.sol").toString());
      assert.equal((await verifier.call(sandbox.ok("keyproof export calldata proof"))).output, TRUE);
    });

    test("lets snarkjs prove from our witness, and we accept its proof", () => {
      sandbox.ok(`keyproof export wtns ${CIRCUIT} --curve ${curve} --key key --plaintext 0007 -o block.wtns`);
      sandbox.ok("snarkjs groth16 prove final.zkey block.wtns proof.json public.json");
      const verdict = sandbox.ok("keyproof verify proof.json --public-signals public.json --vk key.json");
      assert(verdict.includes(`  ${BigInt(`0x${ciphertext}`)}\n  7\n`), verdict);
    });

    test("is refused before its phase-2 contribution", () => {
      sandbox.fails(`${PROVE} --pk 0.zkey -o refused`, 2, /no phase-2 contribution/);
      sandbox.fails("keyproof export solidity --vk 0.zkey -o refused", 2, /no phase-2 contribution/);
    });

    test("is refused for another circuit, even one that differs in a single coefficient", () => {
      sandbox.write("bare.key", "1234");
      const other = "keyproof prove block --cipher lowmc-16-16-2-5 --key bare.key --plaintext 0007";
      sandbox.fails(`${other} --pk final.zkey -o refused`, 2, /another circuit/);
      const zkey = sandbox.read("final.zkey");
      zkey[sectionStart(zkey, 4) + 4 + 44 * 20 + 12] ^= 1;
      sandbox.write("other.zkey", zkey);
      sandbox.fails(`${PROVE} --pk other.zkey -o refused`, 2, /another circuit/);
      sandbox.ok(`${PROVE} --pk final.zkey -o good`);
      sandbox.fails(`keyproof verify good --vk other.zkey ${claim}`, 1, /another circuit/);
    });

    test("writes no proof under a key with good points in the wrong places, the second time either", () => {
      const zkey = sandbox.read("final.zkey");
      const start = sectionStart(zkey, 9);
      zkey.copy(zkey, start, start + pointBytes, start + 2 * pointBytes);
      sandbox.write("crafted.zkey", zkey);
      sandbox.fails(`${PROVE} --pk crafted.zkey -o refused`, 2, /fails under its own verifying key/);
      sandbox.fails(`${PROVE} --pk crafted.zkey -o refused`, 2, /fails under its own verifying key/);
    });

    test("is refused when damaged", () => {
      const good = sandbox.read("final.zkey");
      const wires = sectionStart(good, 2) + 4 + pointBytes / 2 + 4 + 32;
      const filled = (start: number, length: number, byte: number) =>
        Buffer.from(good).fill(byte, start, start + length);
      const damaged: [Buffer, RegExp][] = [
        [good.subarray(0, 10), /cut short/],
        [good.subarray(0, -1), /cut short/],
        [Buffer.concat([good, Buffer.of(0)]), /extra bytes/],
        [filled(4, 1, 9), /version/],
        [filled(sectionStart(good, 1), 1, 2), /not for Groth16/],
        [filled(sectionStart(good, 2) + 4, 1, 0), /neither/],
        [filled(wires, 4, 0xff), /limit/],
        [filled(wires + 1, 1, 0xff), /not of the size/],
        [filled(wires + 4, 4, 0xff), /make no sense/],
        [filled(sectionStart(good, 6) - 12, 1, 5), /section 5 twice/],
        [filled(sectionStart(good, 6) - 12, 1, 50), /no section 6/],
        [filled(sectionStart(good, 9), pointBytes, 0xff), /not below the modulus/],
        [filled(sectionStart(good, 9), 8, 1), /not on the curve/],
      ];
      for (const [zkey, cause] of damaged) {
        sandbox.write("damaged.zkey", zkey);
        sandbox.fails(`${PROVE} --pk damaged.zkey -o refused`, 2, cause);
      }
    });
  });
}

describe("a .zkey for a sealed file's excerpts", () => {
  const sandbox = Sandbox.withTools();

  test("proves several windows, which are exported one at a time", async () => {
    sandbox.write("memo.txt", "the minister knew. ".repeat(50));
    sandbox.ok("keyproof keygen --cipher mimc5-bn254 -o key");
    sandbox.ok("keyproof seal memo.txt --key key -o sealed");
    sandbox.ok("keyproof export r1cs excerpt --cipher mimc5-bn254 -o excerpt.r1cs");
    const { zkey, verifyingKey } = await insecureSetup(sandbox.read("excerpt.r1cs"));
    sandbox.write("excerpt.zkey", zkey);
    sandbox.write("key.json", JSON.stringify(verifyingKey));
    sandbox.ok("keyproof prove excerpt sealed memo.txt --range 4..900 --key key --pk excerpt.zkey -o proof");

    const verify = "keyproof verify proof --file sealed --vk";
    assert.match(sandbox.ok(`${verify} excerpt.zkey`), /\| minister knew/);
    sandbox.fails(`${verify} key.json`, 2, /needs --cipher, --statement/);
    sandbox.ok(`${verify} key.json --statement excerpt --cipher mimc5-bn254`);
    sandbox.fails("keyproof export calldata proof", 2, /--window, from 0 to 1/);
    sandbox.ok("keyproof export snarkjs proof --window 1 --vk key.json -o out");
    assert.match(sandbox.ok("snarkjs groth16 verify key.json out/public.json out/proof.json"), /OK/);
  });
});
