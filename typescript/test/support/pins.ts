/** A changed circuit voids its users' setups, so circuits.sha256 holds the digest of each `.r1cs` that is tested. */

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { packagePath } from "../../src/node/paths.ts";

const PINS = packagePath("typescript/test/circuits.sha256");

export function checkPin(name: string, r1csPath: string): void {
  const line = `${createHash("sha256").update(readFileSync(r1csPath)).digest("hex")}  ${name}`;
  const pinned = readFileSync(PINS, "utf8")
    .split(/\r?\n/)
    .find((line) => line.endsWith(`  ${name}`));
  if (pinned) {
    assert.equal(
      line,
      pinned,
      `the constraints changed, which voids setups and needs a new version: ${line}`,
    );
  } else {
    assert(process.env.KEYPROOF_PIN_NEW, `${name} has no digest: set KEYPROOF_PIN_NEW=1 to add it`);
    appendFileSync(PINS, `${line}\n`);
  }
}
