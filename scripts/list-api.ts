/**
 * Prints a line for each thing that rustdoc's pages promise: every item, field, variant, method and
 * trait implementation. Usage: tsx scripts/list-api.ts DOC_FOLDER
 */

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', "#39": "'" };
/** Traits that only the compiler can name. */
const UNSTABLE = /\b(Freeze|UnsafeUnpin|StructuralPartialEq)\b/;

/** Without markup, layout, the names of parameters, or how a constant is written. */
function text(html: string): string {
  const plain = html
    .replace(/<summary[^]*?<\/summary>/g, "")
    .replace(/<div[^>]*>/g, " ")
    .replace(/<[^>]*>/g, "");
  const spaced = plain
    .replace(/&(lt|gt|amp|quot|#39);/g, (_, name: string) => ENTITIES[name])
    .replace(/\s+/g, " ");
  const tight = spaced.replace(/\( /g, "(").replace(/,? \)/g, ")").replace(/ ?ⓘ/g, "").trim();
  if (/^pub const \w+:/.test(tight)) return tight.split(" = ")[0];
  return /\bfn /.test(tight) ? tight.replace(/(\(|, )\w+: /g, "$1") : tight;
}

function promises(page: string): string[] {
  const own = page.split(/id="(?:blanket-implementations|implementors|deref-methods)/)[0];
  const all = (pattern: RegExp) => [...own.matchAll(pattern)].map((match) => text(match[1]));
  const [declaration] = all(/<pre class="rust item-decl">([^]*?)<\/pre>/g);
  // Callers may match or build a type that has no hidden part, so such a type may gain none.
  const mayGrow = /non_exhaustive|private fields|omitted|^pub trait/.test(declaration);
  const required = all(/id="tymethod\.(\w+)"/g);
  return [
    mayGrow ? declaration.replace(/^#\[\w+\] ?/, "").split(/ \{|\(/)[0] : declaration,
    ...(declaration.startsWith("pub trait") ? [`requires ${required.join(", ") || "nothing"}`] : []),
    ...all(/<h[34] class="code-header">([^]*?)<\/h[34]>/g),
    ...all(
      /class="(?:structfield )?section-header"><a [^>]*class="anchor field">§<\/a><code>([^]*?)<\/code>/g,
    ),
  ].filter((line) => !UNSTABLE.test(line) && !/^impl(<[^ ]*>)? (!|[^ ]+$)|^fn /.test(line));
}

const folder = process.argv[2];
const lines = new Set<string>();
for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
  if (!/^keyproof.*\/\w+\.\w+\.html$/.test(path)) continue;
  const page = readFileSync(join(folder, path), "utf8");
  if (!page.includes("item-decl")) continue;
  const item = path.replace(/\w+\.(\w+)\.html$/, "$1").replaceAll("/", "::");
  for (const line of promises(page)) lines.add(`${item}: ${line}`);
}
console.log([...lines].sort().join("\n"));
