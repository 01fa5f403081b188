/** The list of disclosed documents. */

import { counted, size } from "./amounts.ts";
import { decode, decodePart } from "./characters.ts";
import { button, element } from "./dom.ts";
import { encodingOf, isOnlySaved, isRedacted, previewedBytes, shownBytes } from "./shape.ts";
import type { Preview } from "./messages.ts";
import { drawContent, drawName } from "./text.ts";

const PAGE = 20;
const SEARCH_FROM = 4;

/** `describe` gives a document's title, if it has no proved name, and the line under the title. */
export interface Listing {
  documents: Preview[];
  describe: (document: Preview) => [title: string, facts: string];
  save: (document: Preview) => void;
}

export function describeMember(document: Preview): [string, string] {
  const extent = isRedacted(document)
    ? `${counted(shownBytes(document), "byte")} of ${document.length.toLocaleString("en")} shown`
    : `${size(document.length)}, nothing hidden`;
  const title = document.nameLength > 0 ? "Name not disclosed" : "No name";
  const wide = encodingOf(document.parts) === "utf-8" ? "" : ", read as UTF-16 with two bytes to a letter";
  return [title, `${extent}${wide} · Member ${document.member} of the sealed file`];
}

const note = (text: string) => element("p", { class: "hint" }, text);

function content(document: Preview, id: string): HTMLElement[] {
  if (document.length === 0) return [note("This document is empty.")];
  if (isOnlySaved(document)) {
    return [note("This is not plain text. Save it to open it, as warily as any file from a stranger.")];
  }
  const more = shownBytes(document) - previewedBytes(document);
  const drawn = drawContent(document.parts, more > 0 ? undefined : document.length);
  const text = element("div", { class: "text", role: "group", tabindex: "0", "aria-labelledby": id }, drawn);
  return more > 0
    ? [text, note(`A further ${size(more)} is disclosed. Save the document to read it.`)]
    : [text];
}

/** A browser that translated it would send the text away, and show words that nothing proves. */
function card(document: Preview, { describe, save }: Listing): HTMLElement {
  const [id, [title, facts]] = [`document-${document.member}`, describe(document)];
  const name = document.nameParts.length > 0 ? drawName(document.nameParts, document.nameLength) : title;
  return element(
    "article",
    { class: "document", tabindex: "-1", translate: "no" },
    element(
      "header",
      {},
      element("div", {}, element("h3", { id }, name), note(facts)),
      button("Save", () => save(document), { "aria-describedby": id }),
    ),
    document.namedAsTextVersion &&
      note("By its name, this is the sealer’s text version of a file. No proof ties it to that file."),
    content(document, id),
  );
}

const folded = (text: string) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");

/** No search can match across a gap, since none can hold the character between the parts. */
function searchable(document: Preview): string {
  const names = document.nameParts.map(({ bytes }) => decode(bytes));
  const parts = isOnlySaved(document) ? [] : document.parts;
  const encoding = encodingOf(parts);
  return folded([...names, ...parts.map((part) => decodePart(part, encoding))].join("\0"));
}

/** `signal` ends it, when its verdict is cleared. */
export function documentList(listing: Listing, signal: AbortSignal): HTMLElement[] {
  const { documents } = listing;
  const [list, tally] = [
    element("div", {}),
    element("p", { class: "hint", role: "status", translate: "no" }),
  ];
  const search = element("input", { id: "search", type: "search", spellcheck: "false", autocomplete: "off" });
  let [matches, index] = [documents, undefined as string[] | undefined];

  function extend(count: number): HTMLElement | undefined {
    const from = list.childElementCount;
    const cards = matches.slice(from, from + count).map((each) => list.appendChild(card(each, listing)));
    more.hidden = list.childElementCount === matches.length;
    more.textContent = `Show more (${(matches.length - list.childElementCount).toLocaleString("en")} left)`;
    return cards.at(0);
  }
  const more = button("", () => extend(PAGE)?.focus());

  search.addEventListener("input", () => {
    const [texts, wanted] = [(index ??= documents.map(searchable)), folded(search.value).trim()];
    matches = documents.filter((_, at) => texts[at].includes(wanted));
    tally.textContent =
      wanted &&
      `“${search.value.trim()}” is in ${matches.length} of ${counted(documents.length, "document")}. ` +
        "Only names and the text on this page are searched.";
    list.replaceChildren();
    extend(PAGE);
  });
  addEventListener("beforeprint", () => extend(Infinity), { signal });
  extend(PAGE);

  const label = element("label", { for: "search" }, "Search these documents");
  const field = element("div", { class: "field screen" }, label, search);
  return documents.length >= SEARCH_FROM ? [field, tally, list, more] : [list];
}
