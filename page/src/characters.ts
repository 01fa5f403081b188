/** Turns a stranger's bytes into text, and finds the characters that must not be drawn as they are. */

import type { Part } from "../../typescript/src/verify/verdict.ts";

/** The well-formed sequences of UTF-8 past ASCII, over a string with one character for each byte. */
const SEQUENCE =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}|([\x80-\xff])/g;

/** A byte that is not UTF-8 becomes this plus the byte: a lone surrogate, which no text decodes to. */
const STRAY = 0xdc00;
export const STRAYS = /[\udc00-\udcff]/u;

const anyOf = (...patterns: RegExp[]) => patterns.map(({ source }) => source).join("|");

/** What the command escapes in a file that it writes. */
const DECEPTIVE = anyOf(
  // Controls, and what reorders or breaks a line.
  /(?![\t\n\r\f])[\p{Cc}\u061c\u200e\u200f\u2028-\u202e]/u,
  // The brackets of a gap's marker, and their look-alikes.
  /[⟦⟧〚〛⟬⟭⸨⸩]/u,
  // What takes no room.
  /\u034f|[\u{e0000}-\u{e01ef}\xad\u180e\u200b\u2060-\u206f\ufeff\ufff9-\ufffb]/u,
  // Joiners, but for those with which Persian, the scripts of India and emoji are spelled.
  /(?<![\u0600-\u{10ffff}])\p{Join_Control}/u,
  /(?<=[\u{e0000}-\u{e01ef}⟦⟧〚〛⟬⟭⸨⸩\u180e\u200b\p{Join_Control}\u2060-\u206f\ufeff\ufff9-\ufffb\udc00-\udcff])\p{Join_Control}/u,
);

/** A browser can draw more than a terminal, so the page escapes more. */
const UNSAFE = anyOf(
  new RegExp(DECEPTIVE, "u"),
  STRAYS,
  // All else that is invisible, less the selectors that emoji need.
  /(?!\p{Join_Control}|\ufe0e|\ufe0f)[\r\f\p{Cf}\p{Default_Ignorable_Code_Point}]/u,
  // Solid blocks, and letters on them, from which a bar could be built.
  /[\u2580-\u25a0\u25ac\u25ae\u25fc\u25fe\u2b1b\u220e\u{1f170}-\u{1f189}\u{1f7e5}-\u{1f7eb}\u{1fb00}-\u{1fb9f}]/u,
  // A pile of accents, which could paint over the lines around it.
  /(?<=[\p{M}\p{Join_Control}]{4})\p{M}/u,
);

export const UNSAFE_IN_FILE = new RegExp(DECEPTIVE, "gu");
export const UNSAFE_IN_TEXT = new RegExp(`((?:${UNSAFE}){1,8})`, "u");
export const UNSAFE_IN_NAME = new RegExp(`((?:[\\t\\n]|${UNSAFE}){1,8})`, "u");

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

const STRICT = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const stray = (byte: number) => String.fromCharCode(STRAY + byte);

/** The byte that `decode` could not read, if this stands for one. */
export function strayByte(character: string): number | undefined {
  return STRAYS.test(character) ? character.charCodeAt(0) - STRAY : undefined;
}

export function decode(bytes: Uint8Array): string {
  try {
    return STRICT.decode(bytes);
  } catch {
    const raw = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    return raw.replace(SEQUENCE, (found, lone: string | undefined, at: number) =>
      lone ? stray(bytes[at]) : STRICT.decode(bytes.subarray(at, at + found.length)),
    );
  }
}

/** Part of a document's content, less its byte-order mark. */
export function decodePart({ start, bytes }: Part, encoding: Encoding): string {
  const half = start % 2;
  const text =
    encoding === "utf-8"
      ? decode(bytes)
      : (half ? codeOf(stray(bytes[0])) : "") +
        new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes.subarray(half));
  return start === 0 ? text.replace(/^\ufeff/, "") : text;
}

const NAMED: Record<string, string> = { "\t": "\\t", "\n": "\\n", "\r": "\\r" };

/** As the command writes it: `\u{202e}`, or `\xe9` for a byte that is no character. */
export function codeOf(character: string): string {
  const byte = strayByte(character);
  if (byte !== undefined) return `\\x${byte.toString(16).padStart(2, "0")}`;
  return NAMED[character] ?? `\\u{${character.codePointAt(0)!.toString(16)}}`;
}
