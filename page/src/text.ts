/** Draws a stranger's text. Gaps and escapes are elements, which no text can become. */

import type { Part } from "../../typescript/src/verify/verdict.ts";
import { counted } from "./amounts.ts";
import { codeOf, decode, decodePart, UNSAFE_IN_NAME, UNSAFE_IN_TEXT } from "./characters.ts";
import { type Child, element } from "./dom.ts";
import { encodingOf, withGaps } from "./shape.ts";

/** What is left of a character that a preview cuts in two. */
const HALF_CHARACTER = /(?:[\udc80-\udcff]{1,3}|\ufffd|\r)$/u;

/** As an image, so that a screen reader too tells it from the same words in a document. */
function marker(kind: "gap" | "escape", name: string, ...children: Child[]): HTMLElement {
  return element("span", { class: kind, role: "img", "aria-label": name }, children);
}

/** Its brackets are not drawn. They mark the gap in text that is copied from the page. */
export function gap(bytes: number): HTMLElement {
  const words = `${counted(bytes, "byte")} hidden`;
  return marker("gap", words, element("span", {}, "⟦"), words, element("span", {}, "⟧"));
}

function escaped(text: string, unsafe: RegExp): Child[] {
  return text.split(unsafe).map((run, at) => {
    if (at % 2 === 0) return run;
    const codes = [...run].map(codeOf).join("");
    return marker("escape", `escaped ${codes}`, codes);
  });
}

/** One line, which cannot reorder the words around it. */
export function label(text: string): HTMLElement {
  return element("bdi", { translate: "no" }, escaped(text, UNSAFE_IN_NAME));
}

export function drawName(parts: Part[], length: number): HTMLElement {
  const draw = ({ bytes }: Part) => escaped(decode(bytes), UNSAFE_IN_NAME);
  return element("bdi", {}, withGaps(parts, length, draw, gap));
}

/** With no `length`, the parts are only the first of those that are disclosed. */
export function drawContent(parts: Part[], length?: number): Child[] {
  const encoding = encodingOf(parts);
  const draw = (part: Part) => {
    const text = decodePart(part, encoding).replaceAll("\r\n", "\n");
    const isCut = length === undefined && part === parts.at(-1);
    return escaped(isCut ? text.replace(HALF_CHARACTER, "") : text, UNSAFE_IN_TEXT);
  };
  return withGaps(parts, length ?? 0, draw, gap);
}
