import assert from "node:assert/strict";
import type { Curve } from "../../src/index.ts";
import { range } from "../../src/integers.ts";
import { inspected, withTemplates } from "./circom.ts";
import { vectors } from "./vectors.ts";

/** The longest list of inputs in the vectors of the hashes. */
const MOST_INPUTS = 6;

const padded = (inputs: string[]) => range(MOST_INPUTS).map((index) => inputs[index] ?? 0);

/** The templates encrypt, decrypt and hash as the cipher's vectors say. */
export async function checkMimcTemplates(name: string, curve: Curve): Promise<void> {
  const system = await inspected(
    withTemplates(`template All(cipher, most) {
          signal input key;
          signal input in[most];
          signal output encrypted <== KeyproofMimcEncrypt(cipher)(key, in[0]);
          signal output decrypted <== KeyproofMimcDecrypt(cipher)(key, in[0]);
          signal output hashes[most];
          component hash[most];
          for (var n = 0; n < most; n++) {
              hash[n] = KeyproofMimcHash(cipher, n + 1);
              hash[n].key <== key;
              for (var i = 0; i <= n; i++) hash[n].in[i] <== in[i];
              hashes[n] <== hash[n].out;
          }
      }
      component main = All(${name.replaceAll("-", "_")}(), ${MOST_INPUTS});`),
    curve,
    { optimisation: 1, pin: `the MiMC templates under ${name}` },
  );
  const run = async (key: string, inputs: string[]) =>
    (await system.publicSignals({ key, in: padded(inputs) })).map(String);
  for (const { key, plaintext, ciphertext } of vectors(name)) {
    assert.equal((await run(key, [plaintext]))[0], ciphertext);
    assert.equal((await run(key, [ciphertext]))[1], plaintext);
  }
  for (const { key, inputs, output } of vectors(`${name}-hash`))
    assert.equal((await run(key, inputs))[1 + inputs.length], output);
  assert.deepEqual(system.freeWires(await system.witness({ key: 1, in: padded(["2"]) })), []);
}
