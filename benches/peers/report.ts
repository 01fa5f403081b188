/** Turns target/bench into the marked sections of docs/benchmarks.md, and the chart docs/peers.svg. */

import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { packagePath } from "../../typescript/src/node/paths.ts";
import type { Commands } from "./commands.ts";

interface Timing {
  circuit: string;
  curve: string;
  prover?: string;
  measure?: string;
  median_ms: number;
}

interface Case {
  circuit: string;
  curve: string;
  ms: Record<string, number>;
}

const COLOURS = { keyproof: "#0b63c5", "ark-groth16": "#6b7280", gnark: "#9ca3af", snarkjs: "#d1d5db" };
const PROVERS = Object.keys(COLOURS);

const read = (path: string) => readFileSync(packagePath(path), "utf8");
const timings = ["peers", "details"].flatMap(
  (name) => JSON.parse(read(`target/bench/${name}.json`)) as Timing[],
);
const byName = new Map<string, Case>();
for (const { circuit, curve, prover, measure, median_ms } of timings) {
  const found = byName.get(circuit + curve) ?? { circuit, curve, ms: {} };
  found.ms[prover ?? measure ?? ""] = median_ms;
  byName.set(circuit + curve, found);
}
const cases = [...byName.values()];

const whole = (milliseconds: number) => Math.round(milliseconds).toLocaleString("en");
const ratio = (value: number) => `${value.toFixed(2)}×`;
const fastestPeer = ({ ms }: Case) => Math.min(...PROVERS.slice(1).map((name) => ms[name]));

const commands = JSON.parse(read("target/bench/commands.json")) as Commands;

/** The first `names` columns are text, and the rest are numbers. */
function markdown(names: number, headings: string[], rows: string[][]): string {
  const alignments = headings.map((_, column) => (column < names ? "---" : "---:"));
  return [headings, alignments, ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

function table(needs: string, headings: string[], cells: (row: Case) => string[]): string {
  const rows = cases.filter(({ ms }) => needs in ms).map((row) => [row.circuit, row.curve, ...cells(row)]);
  return markdown(2, ["Circuit", "Curve", ...headings], rows);
}

/** Each case has its own scale, on which the slowest native prover fills the width. */
function chart(): string {
  const [column, group, longest] = [400, 98, 230];
  const rows = cases.length / 2;
  const groups = cases.flatMap(({ circuit, curve, ms: all }, index) => {
    // The command never builds the tables of multiples.
    const ms: Case["ms"] = { ...all, keyproof: all["no tables"] };
    const [x, y] = [16 + column * Math.floor(index / rows), 58 + group * (index % rows)];
    const scale = longest / Math.max(...PROVERS.slice(0, 3).map((name) => ms[name]));
    const bars = Object.entries(COLOURS).flatMap(([name, colour], bar) => {
      const [top, length] = [y + 8 + 17 * bar, Math.round(ms[name] * scale)];
      const width = Math.min(length, longest + 16);
      const cut = `<path d="M${x + 86 + longest} ${top + 14}l6 -15" stroke="#fff" stroke-width="4"/>`;
      return [
        `<text x="${x}" y="${top + 11}">${name}</text>`,
        `<rect x="${x + 84}" y="${top}" width="${width}" height="13" fill="${colour}"/>`,
        ...(width < length ? [cut] : []),
        `<text x="${x + 90 + width}" y="${top + 11}">${whole(ms[name])}</text>`,
      ];
    });
    return [`<text x="${x}" y="${y}" font-weight="bold">${circuit} on ${curve}</text>`, ...bars];
  });
  const size = `width="${2 * column + 16}" height="${52 + group * rows}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12" fill="#111827">`,
    `<rect ${size} fill="#fff"/>`,
    `<text x="16" y="26" font-size="15">Milliseconds for a Groth16 proof, with the key in memory. Each group has its own scale; a broken bar is cut short.</text>`,
    ...groups,
    "</svg>\n",
  ].join("\n");
}

const sections: Record<string, string> = {
  warm: table("keyproof", [...PROVERS, "Fastest peer ÷ keyproof"], (row) => [
    ...PROVERS.map((name) => whole(row.ms[name])),
    ratio(fastestPeer(row) / row.ms.keyproof),
  ]),
  early: table("no tables", ["keyproof", "Fastest peer ÷ keyproof"], (row) => [
    whole(row.ms["no tables"]),
    ratio(fastestPeer(row) / row.ms["no tables"]),
  ]),
  cold: table("cold command", ["Whole command", "÷ a warm ark-groth16 proof"], ({ ms }) => [
    whole(ms["cold command"]),
    ratio(ms["cold command"] / ms["ark-groth16"]),
  ]),
  batch: table("batch", ["As a batch", "One by one", "Gain"], ({ ms }) => [
    whole(ms.batch),
    whole(ms["one by one"]),
    ratio(ms["one by one"] / ms.batch),
  ]),
  blocks: markdown(
    2,
    ["Cipher", "System", "`prove`", "Its memory, MB", "`verify`", "Proof", "Proving key", "Verifying key"],
    commands.blocks.map(({ cipher, system, prove, verify, bytes }) => [
      ...[cipher, system],
      ...[prove.ms, prove.megabytes, verify.ms].map(whole),
      ...["proof", "pk", "vk"].map((file) => (file in bytes ? whole(bytes[file]) : "none")),
    ]),
  ),
  excerpts: markdown(
    2,
    ["Cipher", "System", "Bytes", "`prove`", "Ten times the bytes", "Ratio", "Memory of each, MB"],
    commands.excerpts.map(({ cipher, system, bytes, short, long }) => [
      ...[cipher, system, ...[bytes, short.ms, long.ms].map(whole)],
      ...[ratio(long.ms / short.ms), `${whole(short.megabytes)}, ${whole(long.megabytes)}`],
    ]),
  ),
  sealing: markdown(
    1,
    ["Cipher", "MiB", "`seal`, MB/s", "÷ OpenSSL's time", "`open`, MB/s", "÷ OpenSSL's time", "Memory, MB"],
    commands.sealing.map(({ cipher, bytes, seal, open, openssl }) => [
      ...[cipher, whole(bytes / 2 ** 20)],
      ...[seal, open].flatMap(({ ms }) => [whole(bytes / ms / 1e3), ratio(ms / openssl.ms)]),
      whole(Math.max(seal.megabytes, open.megabytes)),
    ]),
  ),
  machine: `Medians of ${process.env.KEYPROOF_BENCH_ROUNDS} rounds on ${availableParallelism()} threads: ${cpus()[0].model}.`,
};
const page = read("docs/benchmarks.md").replace(
  /<!-- (\w+) -->\n[^]*?<!-- end -->/g,
  (_, name: string) => `<!-- ${name} -->\n\n${sections[name]}\n\n<!-- end -->`,
);
writeFileSync(packagePath("docs/benchmarks.md"), page);
writeFileSync(packagePath("docs/peers.svg"), chart());
