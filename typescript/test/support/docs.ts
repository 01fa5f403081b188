/** The manual's examples, so that tests run the very text that users read. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { format } from "node:util";
import { packagePath } from "../../src/node/paths.ts";

export const readText = (path: string) => readFileSync(packagePath(path), "utf8").replaceAll("\r\n", "\n");

/** The blocks of code in `language` under a heading of a page in docs/. There is at least one. */
export function manualExamples(page: string, heading: string, language: string): string[] {
  const section = readText(`docs/${page}.md`)
    .split(/^## /m)
    .find((section) => section.startsWith(`${heading}\n`));
  const blocks = codeBlocks(section ?? "", language);
  assert(blocks.length > 0, `docs/${page}.md has no ${language} under ${heading}`);
  return blocks;
}

export function codeBlocks(markdown: string, language: string): string[] {
  return [...markdown.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map(
    ([, code]) => code,
  );
}

/** What an example says that it prints, in the comment after each `console.log`. */
export function promisedOutput(code: string): string {
  return [...code.matchAll(/^console\.log\(.*?\); \/\/ (.*)$/gm)].map(([, line]) => line).join("\n");
}

let runs = 0;

const SOURCES = new Map([
  ["keyproof", "../../src/index.ts"],
  ["keyproof/notes", "../../src/notes/index.ts"],
  ["keyproof/node", "../../src/node/index.ts"],
]);

/** Runs an example against the sources, with the variables in `scope`, and checks what it prints. */
export async function runExample(code: string, scope: Record<string, unknown> = {}): Promise<void> {
  const printed: string[] = [];
  const variables = { ...scope, console: { log: (...values: unknown[]) => printed.push(format(...values)) } };
  Object.assign(globalThis, { exampleScope: variables });
  const body = code.replace(
    /from "(.*)";/g,
    (_, name: string) => `from ${JSON.stringify(import.meta.resolve(SOURCES.get(name) ?? name))};`,
  );
  // A module runs once, so each run gets its own text.
  const module = `// ${runs++}\nconst { ${Object.keys(variables).join(", ")} } = exampleScope;\n${body}`;
  await import(`data:text/javascript,${encodeURIComponent(module)}`);
  assert(printed.length > 0, "the example prints nothing");
  assert.equal(printed.join("\n"), promisedOutput(code));
}

/** The table of constraints in docs/circom.md. */
export const PUBLISHED_COUNTS = [
  ...readText("docs/circom.md").matchAll(/^\| ([a-z][\w-]+) \| ([\d,]+) \| ([\d,]+) \|$/gm),
].map(([, name, ...counts]) => {
  const [o2, o1] = counts.map((count) => Number(count.replaceAll(",", "")));
  return { name, o1, o2 };
});
