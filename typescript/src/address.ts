import { keccak_256 } from "@noble/hashes/sha3.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { KeyproofError } from "./errors.ts";

/** EIP-55 writes a letter in upper case where the hash of the lower-case digits has a digit of 8 or more. */
function withChecksum(lowerCase: string): string {
  const hash = bytesToHex(keccak_256(utf8ToBytes(lowerCase)));
  return [...lowerCase].map((digit, index) => (hash[index] >= "8" ? digit.toUpperCase() : digit)).join("");
}

/** Reads an Ethereum address, which errors call `name`. One in a single case has no checksum to fail. */
export function addressBytes(address: string, name: string): Uint8Array {
  const text = String(address).trim();
  if (!/^0x[\da-f]{40}$/i.test(text)) throw new KeyproofError(`${name} must be 0x and 40 hex digits`);
  if (BigInt(text) === 0n) throw new KeyproofError(`${name} is the zero address`);
  const digits = text.slice(2);
  if (![digits.toLowerCase(), digits.toUpperCase(), withChecksum(digits.toLowerCase())].includes(digits)) {
    throw new KeyproofError(`${name} fails its EIP-55 checksum, so a character is wrong: copy it again`);
  }
  return hexToBytes(digits);
}
