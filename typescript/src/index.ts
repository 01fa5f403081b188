/**
 * Ciphers, statements, proofs and calldata, for Node and for browsers. `keyproof/node` compiles
 * circuits and writes circom and Solidity. docs/circom.md starts with a whole example.
 *
 * @packageDocumentation
 */

export { bountyChallenge, bountyTerms, type BountyTerms, claimCalldata, type ClaimTarget } from "./bounty.ts";
export { encodeProof, verifierCalldata } from "./calldata.ts";
export type { Cipher, Value } from "./ciphers/cipher.ts";
export { cipherNamed } from "./ciphers/named.ts";
export {
  type BlockCircuit,
  type Challenge,
  type Circuit,
  CIRCUIT_VERSION,
  contextSignal,
  type EncryptionCircuit,
  type MacCircuit,
  statementDigest,
} from "./circuit.ts";
export { counterDecrypt, counterEncrypt } from "./counter.ts";
export {
  commitToKey,
  commitToPlaintext,
  type EncryptionRequest,
  type EncryptionResult,
  encryptVerifiably,
  type KeyOpening,
  type PlaintextOpening,
  randomSalt,
} from "./encryption.ts";
export { KeyproofError } from "./errors.ts";
export { type Curve, SCALAR_MODULUS } from "./field.ts";
export { type Proof, verify, type VerifyingKey } from "./groth16.ts";
export type { Hex, Integer } from "./integers.ts";
export { mac, type MacMode, type MacOptions } from "./mac.ts";
export { mimcFeistel, mimcHash, type MimcOptions, mimcSponge, type MimcSpongeOptions } from "./mimc-hash.ts";
export {
  loadProver,
  prove,
  type ProveOptions,
  type ProveProgress,
  type Prover,
  type ProveResult,
  type ProverFiles,
} from "./prove.ts";
export {
  blockSignals,
  type BusValue,
  type CircuitInput,
  inputJson,
  keySignals,
  messageSignals,
  type ProverInput,
  type SignalValue,
} from "./signals.ts";
export {
  type BlockStatement,
  circuitInput,
  circuitOf,
  type EncryptionStatement,
  type KeyStatement,
  type MacStatement,
  publicSignals,
  type Statement,
} from "./statements.ts";
