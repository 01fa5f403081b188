/** Finds dead links in the manual, figures that have drifted from their source, and too many words. */

import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

const read = (path: string) => readFileSync(path, "utf8");
const prose = (path: string) => read(path).replace(/^```[^]*?^```/gm, "");
const faults: string[] = [];

/** As GitHub makes them from the headings. */
function anchors(page: string): string[] {
  const headings = [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

function checkLinks(page: string): void {
  for (const [, file, anchor] of prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(target)) faults.push(`${page} links to ${target}, which does not exist`);
    else if (anchor && !anchors(target).includes(anchor)) faults.push(`${page}: ${target} has no #${anchor}`);
  }
}

function rows(page: string): string[][] {
  const lines = prose(page).match(/^\| .* \|$/gm) ?? [];
  return lines.map((line) => line.slice(2, -2).replaceAll("`", "").split(" | "));
}

/** The rows of a table in docs/benchmarks, by its headings. No cell has a comma. */
function measured(name: string): Record<string, string | undefined>[] {
  const lines = read(`docs/benchmarks/${name}.csv`).trim().split(/\r?\n/);
  const [headings, ...body] = lines.map((line) => line.split(","));
  return body.map((cells) => Object.fromEntries(headings.map((heading, i) => [heading, cells[i]])));
}

const disclosures = measured("disclosures");

/** A rounded figure may be off by `slack`, as a factor. Times vary by half from run to run. */
const UNITS = {
  s: { scale: 1e3, slack: 1.5 },
  KB: { scale: 1e3, slack: 1.15 },
  MB: { scale: 1e6, slack: 1.15 },
};

/** Compares the first figure of that unit in `text` with the milliseconds or bytes of `source`. */
function compare(where: string, text: string, unit: keyof typeof UNITS, source?: string): void {
  const { scale, slack } = UNITS[unit];
  const stated = new RegExp(`([\\d.]+) ${unit}\\b`).exec(text)?.[1];
  const ratio = (scale * Number(stated)) / Number(source);
  if (!(Math.max(ratio, 1 / ratio) <= slack)) {
    faults.push(`${where} says ${stated} ${unit}, and docs/benchmarks has ${Number(source) / scale}`);
  }
}

function checkChoosing(): void {
  const blocks = [...disclosures, ...measured("blocks")];
  const table = rows("docs/choosing.md");
  const names = { "aes-256": "aes-256", lowmc: "lowmc-256-", speedy: "speedy-7-", mimc: "mimc5-" };
  for (const [name, start] of Object.entries(names)) {
    const cells = table.find(([first]) => first === name) ?? [];
    ["vole", "halo2", "Groth16"].forEach((system, column) => {
      if (name === "mimc" && system === "vole") return;
      const row = blocks.find((row) => (row.claim ?? row.cipher)?.includes(start) && row.system === system);
      const [where, cell] = [`docs/choosing.md, for ${name} on ${system},`, cells[2 + column] ?? ""];
      compare(where, cell, "s", row?.prove_ms);
      compare(where, cell, "KB", row?.proof_bytes);
    });
  }
}

function checkReadme(): void {
  const memo = disclosures.find(({ claim }) => claim?.includes("struck names"));
  const text = prose("README.md").replace(/\s+/g, " ");
  const phrase = (pattern: RegExp) => pattern.exec(text)?.[0] ?? "";
  compare("README.md, for proving,", phrase(/\S+ s to prove/), "s", memo?.prove_ms);
  compare("README.md, for verifying,", phrase(/\S+ s to verify/), "s", memo?.verify_ms);
  compare("README.md", phrase(/proof is \S+ MB/), "MB", memo?.proof_bytes);
}

/** The page repeats a few rows of the full table, which must be the same. */
function checkHeadlines(): void {
  const all = rows("docs/benchmarks.md").map((cells) => cells.map((cell) => cell.replaceAll(",", "")));
  const full = disclosures.map((row) =>
    [row.claim, row.system, row.prove_ms, row.verify_ms, row.proof_bytes].join(),
  );
  const headlines = all.filter(([, system]) => /^(vole|vole-small|halo2)$/.test(system));
  if (headlines.length === 0) faults.push("docs/benchmarks.md has no rows of disclosures.csv");
  for (const row of headlines.map((cells) => cells.join())) {
    if (!full.includes(row)) faults.push(`docs/benchmarks.md has ${row}, and disclosures.csv does not`);
  }
}

/** Counts as `wc -w` does, so code and the bars of tables count too. */
function checkLength(what: string, pages: string[], limit: number): void {
  const words = pages.flatMap((page) => read(page).match(/\S+/g) ?? []).length;
  if (words > limit) faults.push(`${what} ${words} words, and may have ${limit}`);
}

function pagesIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(".md")).map((name) => join(folder, name));
}

const manual = ["README.md", ...pagesIn("docs")];
[...manual, "examples/dapp/README.md"].forEach(checkLinks);
checkChoosing();
checkReadme();
checkHeadlines();
checkLength("The manual has", manual, 20_000);
checkLength("The README and the guides have", ["README.md", ...pagesIn("docs/guides")], 5_000);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
