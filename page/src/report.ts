/** The verdict, and all that follows it. */

import type { Part, Refusal } from "../../typescript/src/verify/verdict.ts";
import { counted } from "./amounts.ts";
import { describeMember, documentList, type Listing } from "./documents.ts";
import { button, type Child, element } from "./dom.ts";
import { checks, meaning, summary } from "./meaning.ts";
import type { Given, Preview, Shown } from "./messages.ts";
import { commandFor, REFUSALS } from "./refusals.ts";
import { gap, label } from "./text.ts";

type Tone = (Shown | Refusal)["verdict"];
type Row = [term: string, value: Child];

const TITLES = { valid: "Valid", invalid: "Not valid", unchecked: "Could not be checked" };
const SIGNS = { valid: "✓", invalid: "✕", unchecked: "!" };
const TRUST: Record<string, string> = {
  halo2: "halo2, with no setup. It rests on discrete logarithms and Fiat-Shamir.",
  vole: "vole, with no setup. It rests on AES, SHAKE and Fiat-Shamir, and is new.",
};

const paragraph = (...children: Child[]) => element("p", {}, children);
const sign = (tone: Tone) => element("span", { class: "sign", "aria-hidden": "true" }, SIGNS[tone]);

function section(title: string, ...children: (Child | Child[])[]): HTMLElement {
  return element("section", {}, element("h2", {}, title), ...children);
}

function banner(tone: Tone, sentence: string, ...children: Child[]): HTMLElement {
  const names = { "aria-labelledby": "verdict-title", "aria-describedby": "summary" };
  return element(
    "section",
    { id: "verdict", class: `verdict ${tone}`, tabindex: "-1", ...names },
    element("h2", {}, sign(tone), element("span", { id: "verdict-title" }, TITLES[tone])),
    element("p", { id: "summary", class: "summary" }, sentence),
    children,
  );
}

/** In groups for the eye, with nothing between them to copy. */
function identity(hex: string | null | undefined): Child {
  const groups = hex?.match(/.{8}/g)?.map((group) => element("span", {}, group));
  return groups && element("code", { class: "identity" }, groups);
}

function record(given: Given, ...rows: Row[]): HTMLElement {
  const about = (file?: File) =>
    file && element("span", {}, label(file.name), `, ${counted(file.size, "byte")}`);
  const all: Row[] = [
    ["Sealed file", about(given.file)],
    ...rows,
    ["Proof", about(given.proof)],
    ["Your challenge", given.challenge ? label(given.challenge) : "None given"],
    [
      "Checked",
      `${new Date().toLocaleString("en-GB", { dateStyle: "long", timeStyle: "long" })}, by this device’s clock`,
    ],
  ];
  const entries = all.flatMap(([term, value]) =>
    value ? [element("dt", {}, term), element("dd", {}, value)] : [],
  );
  return section(
    "What was checked",
    element("dl", {}, entries),
    button("Print this report", () => print()),
  );
}

export function refusalReport(
  { verdict, cause, detail, claim, fileIdentity }: Refusal,
  given: Given,
): HTMLElement[] {
  const [sentence, advice] = REFUSALS[cause];
  const command = ["needs-command", "failed"].includes(cause) && commandFor(claim);
  return [
    banner(
      verdict,
      sentence,
      paragraph(advice),
      command && paragraph(element("code", { class: "command" }, command)),
    ),
    record(
      given,
      ["Its identity", identity(fileIdentity)],
      ["Identity in the proof", cause === "other-file" && identity(claim?.identity)],
      ["Identity that you gave", identity(given.identity)],
      // It may quote the proof, so it stays out of the verdict's box.
      ["Technical reason", element("code", {}, label(detail))],
    ),
  ];
}

/** An OpenSSL or age file has no members, so its passage is listed as a nameless one that ends with it. */
function passageListing(passage: Part, tool: string, save: Listing["save"]): Listing {
  const { start } = passage;
  const end = start + passage.bytes.length;
  const nameless = { member: 0, name: null, nameParts: [], nameLength: 0, namedAsTextVersion: false };
  return {
    documents: [{ ...nameless, length: end, ranges: [{ start, end }], parts: [passage] }],
    describe: () => [`Part of the ${tool} file`, `Bytes ${start} to ${end}. Whatever follows is hidden too.`],
    save,
  };
}

export function validReport(
  shown: Shown,
  given: Given,
  save: (document: Preview) => void,
  signal: AbortSignal,
): HTMLElement[] {
  const { claim, passage, documents } = shown;
  const listing = passage
    ? passageListing(passage, claim.statement === "age" ? "age" : "OpenSSL", save)
    : { documents, describe: describeMember, save };
  const items = checks(shown, given).map(([passed, text]) => {
    const tone = passed ? "valid" : "unchecked";
    return element("li", { class: tone }, sign(tone), text);
  });
  const column = (title: string, lines: string[]) => {
    const list = lines.map((line) => element("li", {}, line));
    return element("div", {}, element("h3", {}, title), element("ul", {}, list));
  };
  const { proved, notProved } = meaning(shown);
  const legend = element(
    "p",
    { class: "hint" },
    ["A bar such as ", gap(8), " stands for what was left out. A byte is about one letter. "],
    "A code in a dashed box is a character that is invisible or could mislead.",
  );
  return [
    banner(
      "valid",
      summary(shown),
      element("ul", { class: "checks" }, items),
      element(
        "p",
        { class: "hint" },
        "This counts only if you did not get this page from whoever made the proof.",
      ),
    ),
    ...(listing.documents.length > 0
      ? [section("What is disclosed", legend, documentList(listing, signal))]
      : []),
    section(
      "What this means",
      paragraph(
        "A proof is a calculation that comes out right only if its maker has the key, yet does not give the key away. Your browser has just checked that calculation.",
      ),
      element("div", { class: "pair" }, column("It proves", proved), column("It does not prove", notProved)),
    ),
    record(
      { ...given, challenge: shown.answered },
      ["Its identity", identity(claim.identity)],
      ["Kind of proof", `${claim.statement}, on ${claim.cipher}`],
      ["Proof system", TRUST[claim.system]],
    ),
  ];
}
