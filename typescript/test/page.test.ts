/** The parts of the page that need no browser and no WebAssembly. typescript/test/page has the rest. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { codeOf, decode, UNSAFE_IN_NAME, UNSAFE_IN_TEXT } from "../../page/src/characters.ts";
import { sortFiles } from "../../page/src/slots.ts";
import { parseIdentity } from "../src/verify/identity.ts";

test("an identity is read however it was copied, and a wrong one is refused", () => {
  const hex = "0123456789abcdef".repeat(4);
  for (const typed of [
    hex.toUpperCase(),
    `\ufeff 0x${hex}\r\n`,
    hex.replace(/.{8}/g, "$&\u00a0"),
    hex.replace(/..(?!$)/g, "$&:"),
  ]) {
    assert.equal(Buffer.from(parseIdentity(typed)).toString("hex"), hex);
  }
  assert.throws(() => parseIdentity(hex.slice(2)), /this has 62/);
  assert.throws(() => parseIdentity(hex.replace("0", "O")), /only the digits/);
});

test("bytes that are not UTF-8 are shown by number, and the text around them is kept", () => {
  const bytes = Buffer.concat([Buffer.from("é𝄞"), Buffer.from("e9c0afeda080e282", "hex"), Buffer.from("!")]);
  const shown = [...decode(bytes)].map((each) => (UNSAFE_IN_TEXT.test(each) ? codeOf(each) : each));
  assert.equal(shown.join(""), String.raw`é𝄞\xe9\xc0\xaf\xed\xa0\x80\xe2\x82!`);
});

test("what could mislead is escaped, and the world's scripts are not", () => {
  const direction = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069";
  for (const character of `\0\b\r\x1b\x7f\x85\u2028\u2029\u200b\u3164\u{e0041}█■⬛⟦〛\u200d${direction}`) {
    assert(UNSAFE_IN_TEXT.test(character) && UNSAFE_IN_NAME.test(character), codeOf(character));
  }
  assert.match(`a${"\u0301".repeat(5)}`, UNSAFE_IN_TEXT);
  assert.match("a\nb", UNSAFE_IN_NAME);
  assert.doesNotMatch("a\tb\nשָׁלוֹם می\u200cخواهم Việt हिन्दी 日本語 ❤\ufe0f 👩\u200d💻", UNSAFE_IN_TEXT);
});

test("files find their places in either order, and none is dropped in silence", async () => {
  const [proof, sealed, other] = ["KEYPROOF-PROOF", "KEYPROOF-SEAL\0", "Dear"].map(
    (start) => new File([start], start),
  );
  const sorted = async (...given: Parameters<typeof sortFiles>) => {
    const slots = await sortFiles(...given);
    return slots && [slots.get("proof")?.name, slots.get("file")?.name];
  };
  assert.deepEqual(await sorted([sealed, proof], ["proof"]), [proof.name, sealed.name]);
  assert.deepEqual(await sorted([other, proof], ["proof"]), [proof.name, other.name]);
  assert.deepEqual(await sorted([other], ["file"]), [undefined, other.name]);
  assert.equal(await sorted([proof, proof], []), undefined);
  assert.equal(await sorted([proof, sealed, other], []), undefined);
});
