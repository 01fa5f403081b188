import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { packagePath } from "../../src/node/paths.ts";

const MANUAL = readFileSync(packagePath("docs/circom.md"), "utf8").replaceAll("\r\n", "\n");

/** The first block of code in `language` after a heading of docs/circom.md. */
export function manualExample(heading: string, language: string): string {
  const code = new RegExp(`^## ${heading}$[^]*?^\`\`\`${language}\\n([^]*?)^\`\`\``, "m").exec(MANUAL)?.[1];
  assert(code, `docs/circom.md has no ${language} under ${heading}`);
  return code;
}

/** The table of constraints in docs/circom.md. */
export const PUBLISHED_COUNTS = [...MANUAL.matchAll(/^\| ([a-z][\w-]+) \| ([\d,]+) \| ([\d,]+) \|$/gm)].map(
  ([, name, ...counts]) => {
    const [o2, o1] = counts.map((count) => Number(count.replaceAll(",", "")));
    return { name, o1, o2 };
  },
);
