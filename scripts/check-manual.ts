/** Finds dead links in the manual, and figures that have drifted from the page that they come from. */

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

/** A rounded figure may be off by this factor. Times vary by half from run to run. */
const SLACK = { s: 1.5, KB: 1.15 };

function compare(where: string, cell: string, milliseconds?: string, bytes?: string): void {
  for (const unit of ["s", "KB"] as const) {
    const source = unit === "s" ? milliseconds : bytes;
    const stated = new RegExp(`([\\d.]+) ${unit}\\b`).exec(cell)?.[1];
    const ratio = (1000 * Number(stated)) / Number(source?.replaceAll(",", ""));
    if (!(Math.max(ratio, 1 / ratio) <= SLACK[unit])) {
      faults.push(`${where} says ${stated} ${unit}, and docs/benchmarks.md has ${source} thousandths`);
    }
  }
}

function checkChoosing(): void {
  const measured = rows("docs/benchmarks.md");
  const table = rows("docs/choosing.md");
  const names = { "aes-256": "aes-256", lowmc: "lowmc-256-", speedy: "speedy-7-", mimc: "mimc5-" };
  for (const [name, start] of Object.entries(names)) {
    const cells = table.find(([first]) => first === name) ?? [];
    ["vole", "halo2", "Groth16"].forEach((system, column) => {
      if (name === "mimc" && system === "vole") return;
      const row = measured.find(([claim, own]) => claim.includes(start) && own === system);
      compare(`docs/choosing.md, for ${name} on ${system},`, cells[2 + column] ?? "", row?.[2], row?.[5]);
    });
  }
}

const docs = readdirSync("docs", { recursive: true, encoding: "utf8" }).filter((name) =>
  name.endsWith(".md"),
);
["README.md", "examples/dapp/README.md", ...docs.map((name) => join("docs", name))].forEach(checkLinks);
checkChoosing();
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
