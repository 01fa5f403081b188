/** Turns target/bench into docs/benchmarks/*.csv, the marked sections of docs/benchmarks.md, and docs/peers.svg. */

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
const ratio = (value: number) => value.toFixed(2);
const fastestPeer = ({ ms }: Case) => Math.min(...PROVERS.slice(1).map((name) => ms[name]));

const commands = JSON.parse(read("target/bench/commands.json")) as Commands;

/** Headings, and then rows. No cell has a comma, and numbers are rounded to whole ones. */
type Table = [string[], ...(string | number)[][]];

function caseTable(needs: string, headings: string[], cells: (row: Case) => (string | number)[]): Table {
  const rows = cases.filter(({ ms }) => needs in ms).map((row) => [row.circuit, row.curve, ...cells(row)]);
  return [["circuit", "curve", ...headings], ...rows];
}

function csv(table: Table): string {
  const text = (cell: string | number) => (typeof cell === "number" ? Math.round(cell) : cell);
  return table.map((row) => `${row.map(text).join(",")}\n`).join("");
}

/** The least and the greatest value in a table's last column. */
function range([, ...rows]: Table): string {
  const values = rows.map((row) => Number(row.at(-1)));
  return `${ratio(Math.min(...values))} to ${ratio(Math.max(...values))}`;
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

const tables = {
  "no-tables": caseTable("no tables", ["keyproof_ms", "fastest_peer_over_keyproof"], (row) => [
    row.ms["no tables"],
    ratio(fastestPeer(row) / row.ms["no tables"]),
  ]),
  "with-tables": caseTable(
    "keyproof",
    [...PROVERS.map((name) => `${name}_ms`), "fastest_peer_over_keyproof"],
    (row) => [...PROVERS.map((name) => row.ms[name]), ratio(fastestPeer(row) / row.ms.keyproof)],
  ),
  cold: caseTable("cold command", ["command_ms", "over_warm_ark-groth16"], ({ ms }) => [
    ms["cold command"],
    ratio(ms["cold command"] / ms["ark-groth16"]),
  ]),
  batch: caseTable("batch", ["batch_ms", "one_by_one_ms", "gain"], ({ ms }) => [
    ms.batch,
    ms["one by one"],
    ratio(ms["one by one"] / ms.batch),
  ]),
  blocks: [
    "cipher system prove_ms prove_mb verify_ms proof_bytes proving_key_bytes verifying_key_bytes".split(" "),
    ...commands.blocks.map(({ cipher, system, prove, verify, bytes }) => [
      ...[cipher, system, prove.ms, prove.megabytes, verify.ms],
      ...["proof", "pk", "vk"].map((file) => (file in bytes ? bytes[file] : "")),
    ]),
  ],
  excerpts: [
    "cipher system bytes prove_ms ten_times_the_bytes_ms ratio prove_mb ten_times_the_bytes_mb".split(" "),
    ...commands.excerpts.map(({ cipher, system, bytes, short, long }) => [
      ...[cipher, system, bytes, short.ms, long.ms],
      ...[ratio(long.ms / short.ms), short.megabytes, long.megabytes],
    ]),
  ],
  sealing: [
    "cipher mib seal_mb_per_s seal_over_openssl_time open_mb_per_s open_over_openssl_time memory_mb".split(
      " ",
    ),
    ...commands.sealing.map(({ cipher, bytes, seal, open, openssl }) => [
      ...[cipher, bytes / 2 ** 20],
      ...[seal, open].flatMap(({ ms }) => [bytes / ms / 1e3, ratio(ms / openssl.ms)]),
      Math.max(seal.megabytes, open.megabytes),
    ]),
  ],
} satisfies Record<string, Table>;
for (const [name, table] of Object.entries(tables)) {
  writeFileSync(packagePath(`docs/benchmarks/${name}.csv`), csv(table));
}

const sections: Record<string, string> = {
  ratios: [
    `- [As the command proves](benchmarks/no-tables.csv), we are ${range(tables["no-tables"])} times as fast as the fastest peer.`,
    `- [With tables](benchmarks/with-tables.csv), we are ${range(tables["with-tables"])} times as fast.`,
    `- [A cold command](benchmarks/cold.csv) takes ${range(tables.cold)} times as long as a warm ark-groth16 proof.`,
    `- [Verifying 64 proofs as a batch](benchmarks/batch.csv) is ${range(tables.batch)} times as fast as one by one.`,
  ].join("\n"),
  machine: `Medians of ${process.env.KEYPROOF_BENCH_ROUNDS} rounds on ${availableParallelism()} threads: ${cpus()[0].model}.`,
};
const page = read("docs/benchmarks.md").replace(
  /<!-- (\w+) -->\n[^]*?<!-- end -->/g,
  (_, name: string) => `<!-- ${name} -->\n\n${sections[name]}\n\n<!-- end -->`,
);
writeFileSync(packagePath("docs/benchmarks.md"), page);
writeFileSync(packagePath("docs/peers.svg"), chart());
