import { numberToBytesBE } from "@noble/curves/utils.js";
import { bytesToHex, concatBytes } from "@noble/hashes/utils.js";
import { addressBytes } from "./address.ts";
import { encodeProof, selector } from "./calldata.ts";
import { type Circuit, statementDigest } from "./circuit.ts";
import { KeyproofError } from "./errors.ts";
import type { Proof } from "./groth16.ts";
import { type Hex, type Integer, toUnsigned } from "./integers.ts";
import { encodeWord } from "./points.ts";
import { circuitOf, type KeyStatement, publicSignals } from "./statements.ts";

/** Where a claim is good: for one recipient, at one `KeyBounty` contract, on one chain. */
export interface ClaimTarget {
  /** The address to pay. */
  recipient: string;
  /** The bounty's address. */
  contract: string;
  /** The chain's EIP-155 number. */
  chainId: Integer;
}

/** The arguments of `KeyBounty`'s constructor that come from a statement. */
export interface BountyTerms {
  /** See {@link statementDigest}. */
  statementDigest: Hex;
  /** Every public signal but the context. */
  pinnedSignals: bigint[];
}

// Ciphers for which no way to a matching key is known that is much better than trying 2^128 of them.
const STRONG =
  /^(aes-(128|256)|mimc[57]-(bn254|bls12-381)|speedy-[567]-192|lowmc-(256-128-63-14|128-128-10-32))$/;
// Sized for one or two known plaintexts.
const STRONG_FOR_ONE_BLOCK = "lowmc-128-128-10-20";

function checkPinsKey({ kind, cipher }: Circuit): void {
  if (kind === "encryption") throw new KeyproofError("a bounty takes a block or mac statement");
  if (STRONG.test(cipher.name) || (kind === "block" && cipher.name === STRONG_FOR_ONE_BLOCK)) return;
  throw new KeyproofError(
    `a ${kind} statement under ${cipher.name} is not known to pin the key, so a bounty could be won without it: ` +
      "use AES, a named MiMC, SPEEDY with 5 to 7 rounds, lowmc-256-128-63-14 or lowmc-128-128-10-32",
  );
}

/**
 * What to construct a `KeyBounty` with, and what a claimant should find in one.
 *
 * @throws KeyproofError if half of the statement is missing, or its cipher is too weak to pin a key.
 */
export function bountyTerms(statement: KeyStatement): BountyTerms {
  const circuit = circuitOf(statement);
  const pinnedSignals = publicSignals(statement).slice(0, -1);
  checkPinsKey(circuit);
  return {
    statementDigest: statementDigest(circuit),
    pinnedSignals,
  };
}

/** The challenge to prove a claim under: 20 bytes of recipient, 20 of contract and 32 of chain. */
export function bountyChallenge({ recipient, contract, chainId }: ClaimTarget): Uint8Array {
  return concatBytes(
    addressBytes(recipient, "the recipient"),
    addressBytes(contract, "the contract"),
    numberToBytesBE(toUnsigned(chainId, 256, "the chain"), 32),
  );
}

/** The whole calldata of a call to a bounty's `claim`. */
export function claimCalldata(recipient: string, proof: Proof): Hex {
  const address = bytesToHex(addressBytes(recipient, "the recipient")).padStart(64, "0");
  const bytes = encodeProof(proof).slice(2);
  const proofOffset = 64;
  return `0x${selector("claim(address,bytes)")}${address}${encodeWord(proofOffset)}${encodeWord(bytes.length / 2)}${bytes}`;
}
