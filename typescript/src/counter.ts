import { type Cipher, combine, readBlock, type Value } from "./ciphers/cipher.ts";
import { mod } from "./field.ts";

function keystream(cipher: Cipher, key: Value, nonce: Value, index: number): bigint {
  const counter = readBlock(cipher, nonce, "the nonce") + BigInt(index);
  return cipher.encrypt(key, counter % (cipher.modulus ?? 1n << BigInt(cipher.blockBits)));
}

/** Counter mode: block i is masked with the encryption of nonce + i. Never use a counter twice under one key. */
export function counterEncrypt(
  cipher: Cipher,
  key: Value,
  nonce: Value,
  plaintext: readonly Value[],
): bigint[] {
  return plaintext.map((block, index) =>
    combine(cipher, readBlock(cipher, block, `block ${index}`), keystream(cipher, key, nonce, index)),
  );
}

/** The inverse of {@link counterEncrypt}. */
export function counterDecrypt(
  cipher: Cipher,
  key: Value,
  nonce: Value,
  ciphertext: readonly Value[],
): bigint[] {
  return ciphertext.map((block, index) => {
    const masked = readBlock(cipher, block, `block ${index}`);
    const mask = keystream(cipher, key, nonce, index);
    return cipher.modulus ? mod(masked - mask, cipher.modulus) : masked ^ mask;
  });
}
