/** The shape of a document, and what sort of thing it is, going by what is shown of it. */

import type { DisclosedDocument, Part } from "../../typescript/src/verify/verdict.ts";
import { decodePart, type Encoding } from "./characters.ts";
import type { Preview } from "./messages.ts";

const SNIFFED_BYTES = 4096;

export function shownBytes({ ranges }: DisclosedDocument): number {
  return ranges.reduce((sum, { start, end }) => sum + end - start, 0);
}

export const isRedacted = (document: DisclosedDocument) => shownBytes(document) < document.length;

export function previewedBytes({ parts }: Preview): number {
  return parts.reduce((sum, { bytes }) => sum + bytes.length, 0);
}

/** As the command has it: UTF-16 has a byte-order mark or, in an alphabet, a very small number in every second byte. */
export function encodingOf(parts: Part[]): Encoding {
  if (parts.length === 0) return "utf-8";
  const bytes = parts[0].bytes.subarray(parts[0].start % 2).subarray(0, SNIFFED_BYTES);
  const units = Array.from({ length: bytes.length >> 1 }, (_, at) => bytes.subarray(2 * at, 2 * at + 2));
  const isHigh = (side: number) =>
    units.length >= 2 &&
    4 * units.filter((unit) => unit[side] < 9 && unit[1 - side] !== 0).length >= 3 * units.length;
  const mark = units.at(0)?.join();
  if (mark === "255,254") return "utf-16le";
  if (mark === "254,255") return "utf-16be";
  return isHigh(1) ? "utf-16le" : isHigh(0) ? "utf-16be" : "utf-8";
}

/** A whole document that is not plain text is only saved. Parts of any are shown, as plain text. */
export function isOnlySaved(document: Preview): boolean {
  if (document.parts.length === 0 || isRedacted(document)) return false;
  const start = decodePart(
    { start: 0, bytes: document.parts[0].bytes.subarray(0, SNIFFED_BYTES) },
    encodingOf(document.parts),
  );
  return (
    /\.(pdf|svg|x?html?)$/i.test(document.name ?? "") ||
    /^\s*(%PDF-|<!doctype html|<html|<svg)/i.test(start) ||
    start.includes("\0")
  );
}

/** The parts, and a gap for every other byte before `end`. */
export function withGaps<Piece>(
  parts: Part[],
  end: number,
  shown: (part: Part) => Piece[],
  hidden: (bytes: number) => Piece,
): Piece[] {
  let reached = 0;
  const upTo = (offset: number) => (offset > reached ? [hidden(offset - reached)] : []);
  const pieces = parts.flatMap((part) => {
    const before = upTo(part.start);
    reached = part.start + part.bytes.length;
    return [...before, ...shown(part)];
  });
  return [...pieces, ...upTo(end)];
}
