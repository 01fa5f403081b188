/** The file that a reader gets on saving a document. It is the one that `keyproof verify -o` writes. */

import type { DisclosedDocument, Part } from "../../typescript/src/verify/verdict.ts";
import {
  codeOf,
  decode,
  decodePart,
  strayByte,
  STRAYS,
  UNSAFE_IN_FILE,
  UNSAFE_IN_NAME,
} from "./characters.ts";
import { encodingOf, isRedacted, withGaps } from "./shape.ts";

/** Bytes that are not UTF-8 stay as they were. */
function encode(text: string): BlobPart[] {
  return text
    .split(new RegExp(`(${STRAYS.source})`, "u"))
    .map((run, at) => (at % 2 ? Uint8Array.of(strayByte(run)!) : run));
}

/** In UTF-8, with a marker in each gap, and with whatever could pass for one escaped. */
function marked(parts: Part[], length: number): BlobPart[] {
  const encoding = encodingOf(parts);
  return withGaps<BlobPart>(
    parts,
    length,
    (part) => encode(decodePart(part, encoding).replace(UNSAFE_IN_FILE, codeOf)),
    (bytes) => `⟦${bytes} byte${bytes === 1 ? "" : "s"} hidden⟧`,
  );
}

/** `read` hands over the shown bytes. Those of a whole document are not kept, since it may be huge. */
export function savedCopy(document: DisclosedDocument, read: (take: (part: Part) => void) => void): Blob {
  const [redacted, parts, pieces] = [isRedacted(document), [] as Part[], [] as Blob[]];
  read((part) =>
    redacted ? parts.push(part) : pieces.push(new Blob([part.bytes as Uint8Array<ArrayBuffer>])),
  );
  return new Blob(redacted ? marked(parts, document.length) : pieces, { type: "application/octet-stream" });
}

/** Whole content is saved as it is, and so must not pass for content with gaps. */
function mark(document: DisclosedDocument, name: string): string {
  if (isRedacted(document)) return "redacted-";
  if (document.name === null && document.nameParts.length > 0) return "name-redacted-";
  return /^[\s.]*redacted/i.test(name) ? "whole-" : "";
}

export function savedName(document: DisclosedDocument): string {
  const { nameParts, nameLength, member } = document;
  const path = withGaps(
    nameParts,
    nameLength,
    ({ bytes }) => [decode(bytes)],
    () => "[hidden]",
  ).join("");
  const last = path.split(/[/\\]/).at(-1)!.replace(new RegExp(UNSAFE_IN_NAME, "gu"), "_");
  const name = mark(document, last) + (nameParts.length > 0 && last ? last : `member-${member}`);
  if (!/\.(svg|x?html?)[\s.]*$/i.test(name)) return name;
  // A gap inside a tag would vanish on opening, and a prover's verify.html must not pass for this page.
  return isRedacted(document) ? `${name}.txt` : `disclosed-${name}`;
}
