import { hexToBytes } from "@noble/hashes/utils.js";
import { KeyproofError } from "../errors.ts";

/** An identity as it is copied from a page or a message: in any case, spaced, wrapped or hyphenated. */
export function parseIdentity(text: string): Uint8Array {
  const digits = text.replace(/[\s\p{Cf}:-]/gu, "").replace(/^0x/i, "");
  if (!/^[\da-f]*$/i.test(digits)) {
    throw new KeyproofError("an identity has only the digits 0 to 9 and the letters a to f");
  }
  if (digits.length !== 64) {
    throw new KeyproofError(`an identity has 64 characters, and this has ${digits.length}`);
  }
  return hexToBytes(digits);
}
