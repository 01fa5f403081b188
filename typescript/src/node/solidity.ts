import { readFileSync } from "node:fs";
import { KeyproofError } from "../errors.ts";
import { readVerifyingKey, type VerifyingKey } from "../groth16.ts";
import { encodeG1, encodeG2 } from "../points.ts";
import { packagePath } from "./paths.ts";

// The most signals are those that keep the contract under EIP-170's 24,576 bytes.
const TEMPLATES = {
  bn254: { file: "Groth16VerifierBn254.sol.template", mostSignals: 300 },
  "bls12-381": { file: "Groth16VerifierBls12381.sol.template", mostSignals: 150 },
};

export const DEFAULT_NAME = "Groth16Verifier";

const readContractFile = (file: string) => readFileSync(packagePath(`contracts/${file}`), "utf8");

/** provers/src/systems/groth16/evm.rs has the same rules. */
function checkName(name: string, template: string): void {
  if (typeof name !== "string" || !/^[A-Za-z_$][\w$]*$/.test(name)) {
    throw new KeyproofError(
      "the contract's name is no Solidity identifier: use letters, digits, _ and $, with no digit first",
    );
  }
  const code = `${readContractFile("reserved-words.txt")}\n${template}`.replace(/\/\/.*/g, "");
  const isTaken = code.split(/[^\w$]+/).includes(name) || /^(u?int|bytes|u?fixed)[\dx]*\d$/.test(name);
  if (isTaken && name !== DEFAULT_NAME) {
    throw new KeyproofError(
      `the name ${name} already has a meaning in Solidity or in the verifier: choose another`,
    );
  }
}

/** The Solidity source of a `Groth16Verifier` contract for this key, on either curve. */
export function solidityVerifier(verifyingKey: VerifyingKey): string {
  return namedSolidityVerifier(verifyingKey, DEFAULT_NAME);
}

/** As {@link solidityVerifier}, under another name, which must be an identifier that is not yet in use. */
export function namedSolidityVerifier(verifyingKey: VerifyingKey, name: string): string {
  const { curve, alpha, beta, gamma, delta, ic } = readVerifyingKey(verifyingKey);
  const { file, mostSignals } = TEMPLATES[curve];
  const [constant, ...signals] = ic.map((point) => encodeG1(curve, point));
  if (signals.length < 1 || signals.length > mostSignals) {
    throw new KeyproofError(
      `a ${curve} verifier takes 1 to ${mostSignals} public signals, not ${signals.length}`,
    );
  }
  // provers/src/systems/groth16/evm.rs fills the same placeholders. Points are lower-case hex with no `0x`.
  const values: Record<string, string> = {
    signal_count: String(signals.length),
    alpha: encodeG1(curve, alpha),
    neg_beta: encodeG2(curve, beta.negate()),
    neg_gamma: encodeG2(curve, gamma.negate()),
    neg_delta: encodeG2(curve, delta.negate()),
    ic_constant: constant,
    ic_signals: signals.join(""),
  };
  const template = readContractFile(file);
  checkName(name, template);
  return template
    .replace(`contract ${DEFAULT_NAME} `, () => `contract ${name} `)
    .replace(/\{\{(\w+)\}\}/g, (_, placeholder: string) => values[placeholder]);
}
