/** snarkjs as a peer: `snarkjs.ts CURVE FOLDER`, as worker.rs describes. Its key and witness are in memory. */

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import * as snarkjs from "snarkjs";
import { insecureSetup } from "../../typescript/src/node/index.ts";
import { withWorkers } from "../../typescript/src/snarkjs.ts";

const folder = process.argv[3];
const read = (name: string) => new Uint8Array(readFileSync(join(folder, name)));

const r1cs = read("circuit.r1cs");
const keyName = `${createHash("sha256").update(r1cs).digest("hex")}.zkey`;
if (!existsSync(join(folder, keyName))) {
  writeFileSync(join(folder, "partial"), (await insecureSetup(r1cs)).zkey);
  renameSync(join(folder, "partial"), join(folder, keyName));
}
const [zkey, witness] = [read(keyName), read("witness.wtns")];

await withWorkers(async () => {
  const verifyingKey: unknown = await snarkjs.zKey.exportVerificationKey(zkey);
  const requests = createInterface(process.stdin)[Symbol.asyncIterator]();
  while (!(await requests.next()).done) {
    const start = performance.now();
    const { proof, publicSignals } = await snarkjs.groth16.prove(zkey, witness);
    const elapsed = performance.now() - start;
    assert(await snarkjs.groth16.verify(verifyingKey, publicSignals, proof));
    console.log(String(elapsed));
  }
});
