import { keccak_256 } from "@noble/hashes/sha3.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { type Proof, readProof, readSignals } from "./groth16.ts";
import type { Hex, Integer } from "./integers.ts";
import { encodeG1, encodeG2, encodeWord } from "./points.ts";

const POINT_TYPES = {
  bn254: "uint256[2],uint256[2][2],uint256[2]",
  "bls12-381": "uint256[4],uint256[8],uint256[4]",
};

export function selector(signature: string): string {
  return bytesToHex(keccak_256(utf8ToBytes(signature)).subarray(0, 4));
}

/** A proof as the `bytes` that a verifier's `verify` and a bounty's `claim` take. */
export function encodeProof(proof: Proof): Hex {
  const { curve, a, b, c } = readProof(proof);
  return `0x${encodeG1(curve, a)}${encodeG2(curve, b)}${encodeG1(curve, c)}`;
}

/** The whole calldata, selector included, of a call to a verifier's `verifyProof`. */
export function verifierCalldata(proof: Proof, signals: readonly Integer[]): Hex {
  const { curve } = readProof(proof);
  const words = readSignals(curve, signals).map(encodeWord);
  const signature = `verifyProof(${POINT_TYPES[curve]},uint256[${words.length}])`;
  return `0x${selector(signature)}${encodeProof(proof).slice(2)}${words.join("")}`;
}
