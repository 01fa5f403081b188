import { ecb } from "@noble/ciphers/aes.js";
import { bytesToNumberBE, numberToBytesBE } from "@noble/curves/utils.js";
import { checkedCipher, type Cipher } from "./cipher.ts";

/** AES, whose blocks and keys are the big-endian integers of their bytes. */
export function aes(keyBits: 128 | 256): Cipher {
  const run = (direction: "encrypt" | "decrypt") => (key: bigint, block: bigint) => {
    const keyBytes = numberToBytesBE(key, keyBits / 8);
    const output = ecb(keyBytes, { disablePadding: true })[direction](numberToBytesBE(block, 16));
    keyBytes.fill(0);
    return bytesToNumberBE(output);
  };
  return checkedCipher({ name: `aes-${keyBits}`, blockBits: 128, keyBits }, run("encrypt"), run("decrypt"));
}
