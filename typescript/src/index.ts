/** What runs in both Node and browsers. `keyproof/node` has the compiler and the Solidity writer. */

export { bountyChallenge, bountyTerms, claimCalldata, type ClaimTarget } from "./bounty.ts";
export { type Hex, proofBytes, verifierCalldata } from "./calldata.ts";
export type { Cipher, Value } from "./ciphers/cipher.ts";
export { mimcFeistel, mimcHash, mimcSponge } from "./ciphers/mimc.ts";
export { cipherNamed } from "./ciphers/named.ts";
export { type Challenge, type Circuit, context, statementDigest } from "./context.ts";
export {
  commitToKey,
  commitToPlaintext,
  type EncryptionRequest,
  encryptionSignals,
  type EncryptionStatement,
  encryptVerifiably,
  randomSalt,
} from "./encryption.ts";
export { KeyproofError } from "./errors.ts";
export { type Curve, SCALAR_MODULUS } from "./field.ts";
export { type Proof, verify, type VerifyingKey } from "./groth16.ts";
export type { Integer } from "./integers.ts";
export { counterDecrypt, counterEncrypt, mac, type MacMode } from "./modes.ts";
export { inputJson, type Progress, prove, type ProveOptions, type Prover } from "./prove.ts";
export { blockSignals, type CircuitInput, keySignals, type SignalValue } from "./signals.ts";
export {
  type BlockStatement,
  circuitInput,
  circuitOf,
  type MacStatement,
  publicSignals,
  type Statement,
} from "./statements.ts";
