/** The WebAssembly verifier beside the command, which is the judge of every case. */

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { savedCopy, savedName } from "../../../page/src/saved-copy.ts";
import { packagePath } from "../../src/node/paths.ts";
import type { Valid, Verdict } from "../../src/verify/index.ts";
import { verifyWith } from "../../src/verify/verify.ts";
import { readText } from "../support/docs.ts";
import { CHALLENGE, flipped, MEMO, Scene } from "./scene.ts";

const CODE = new WebAssembly.Module(readFileSync(packagePath("build/verify.wasm")));
const BY_EXIT_STATUS = ["valid", "invalid", "unchecked"];
const TAKEN = ["disclosure", "key", "member", "excerpt", "openssl", "age"];

interface Said {
  statement: string;
  system: string;
  identity: string;
  fresh: boolean;
  hex?: string;
  members?: { member: number; name: string | null; bytes: number; parts: { start: number; hex: string }[] }[];
}

const scene = new Scene({
  "memo.txt": MEMO,
  "Jane Roe.txt": "A letter.\n",
  "open.txt": "All of this.\n",
  empty: "",
});
const sealed = scene.path("papers.sealed");
const redacted = scene.prove("redacted.proof", "disclose papers.sealed papers --hide 'Jane Roe'");
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");
const causeOf = (verdict: Verdict) => (verdict.verdict === "valid" ? "valid" : verdict.cause);

function members({ documents, read }: Valid): NonNullable<Said["members"]> {
  const found = documents.map(({ member, name, length }) => {
    return { member, name, bytes: length, parts: [] as { start: number; hex: string }[] };
  });
  read((member, { start, bytes }) =>
    found.find((each) => each.member === member)!.parts.push({ start, hex: hex(bytes) }),
  );
  return found;
}

/** Both must give one verdict and, for a valid proof, disclose the same. */
async function compare(proof: string, file: string, challenge?: string, what = proof): Promise<Verdict> {
  const asked = challenge === undefined ? "" : `--challenge '${challenge}'`;
  const { status, stdout } = scene.run(`keyproof verify '${proof}' --file '${file}' ${asked} --json`);
  const verdict = await verifyWith(CODE, { proof, file, challenge });
  assert.equal(verdict.verdict, BY_EXIT_STATUS[status!], `${what}: ${stdout} ${JSON.stringify(verdict)}`);
  assert.notEqual(causeOf(verdict), "failed", `${what}: ${JSON.stringify(verdict)}`);
  if (verdict.verdict !== "valid") return verdict;

  const said = JSON.parse(stdout) as Said;
  const { statement, system, identity } = verdict.claim;
  assert.deepEqual(
    [statement, system, identity, verdict.fresh],
    [said.statement, said.system, said.identity, said.fresh],
  );
  if (said.members) {
    const expected = said.members.map(({ member, name, bytes, parts }) => {
      return { member, name, bytes, parts: parts.map(({ start, hex }) => ({ start, hex })) };
    });
    assert.deepEqual(members(verdict), expected);
  } else {
    assert.equal(
      verdict.passage ? hex(verdict.passage.bytes) : members(verdict).at(0)?.parts[0].hex,
      said.hex,
    );
  }
  return verdict;
}

test("every fixture is valid, or is sent to the command", async () => {
  const taken = new Set<string>();
  for (const release of readdirSync(packagePath("tests/fixtures"), { withFileTypes: true })) {
    const folder = `tests/fixtures/${release.name}`;
    if (!existsSync(packagePath(`${folder}/commands.txt`))) continue;
    for (const [line, name] of readText(`${folder}/commands.txt`).matchAll(/^verify (\S+).*/gm)) {
      const option = (name: string) => new RegExp(` --${name} (\\S+)`).exec(line)?.[1];
      const proof = packagePath(`${folder}/${name}`);
      const { statement, system } = JSON.parse(scene.ok(`keyproof inspect '${proof}' --json`)) as Said;
      if (option("vk") || !TAKEN.includes(statement)) {
        assert.equal(causeOf(await verifyWith(CODE, { proof })), "needs-command", line);
      } else {
        const places = [folder, "tests/fixtures/v1"].map((own) => packagePath(`${own}/${option("file")}`));
        const file = places.find((path) => existsSync(path))!;
        assert.equal(causeOf(await compare(proof, file, option("challenge"))), "valid", line);
        taken.add(`${statement} on ${system}`);
      }
    }
  }
  // Each is on vole and on halo2, but for `age`.
  assert.equal(taken.size, 2 * TAKEN.length - 1, [...taken].join());
});

test("200 seeded mutations get the command's verdict, and none is valid", async (t) => {
  const fixture = (name: string) => packagePath(`tests/fixtures/v1/${name}`);
  const onVole = [
    redacted,
    scene.prove("key.proof", "prove key papers.sealed --system vole"),
    scene.prove("member.proof", "prove member papers.sealed papers/open.txt --system vole"),
    scene.prove(
      "excerpt.proof",
      "prove excerpt papers.sealed papers/memo.txt --range 3..40 --system vole-small",
    ),
  ].map((proof) => ({ proof, file: sealed, challenge: CHALLENGE }));
  for (const { proof } of onVole) assert.equal(causeOf(await compare(proof, sealed, CHALLENGE)), "valid");
  const onHalo2 = {
    proof: fixture("key-halo2.proof"),
    file: fixture("mimc5-pallas.sealed"),
    challenge: "fixture",
  };

  onVole.push({
    proof: packagePath("tests/fixtures/vole-and-disclosures/openssl-vole.proof"),
    file: fixture("numbers.aes128"),
    challenge: "fixture",
  });

  const tally = new Map<string, number>();
  for (let seed = 0; seed < 200; seed++) {
    const digest = createHash("sha256").update(`mutation ${seed}`).digest();
    const below = (word: number, bound: number) => digest.readUInt32BE(4 * word) % bound;
    const given = { ...(below(0, 10) === 0 ? onHalo2 : onVole[below(1, onVole.length)]) };
    const target = below(2, 4) === 0 ? "file" : "proof";
    const bytes = readFileSync(given[target]);
    // Half fall in the head, where each byte has a meaning of its own.
    const at = below(3, below(4, 2) ? bytes.length : Math.min(bytes.length, 200));
    const flip = flipped(at, 1 << below(5, 8));
    const changes = [
      flip(bytes),
      flip(bytes),
      flip(bytes),
      bytes.subarray(0, at),
      Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + 1)]),
      Buffer.concat([bytes, digest]),
    ];
    scene.write("mutant", changes[below(6, changes.length)]);
    given[target] = scene.path("mutant");
    const cause = causeOf(await compare(given.proof, given.file, given.challenge, `seed ${seed}`));
    tally.set(cause, (tally.get(cause) ?? 0) + 1);
  }
  t.diagnostic(JSON.stringify(Object.fromEntries(tally)));
  assert(!tally.has("valid") && tally.get("false-proof")! >= 40 && tally.size >= 8);
});

test("a saved copy is the file that the command writes, for seeded texts in each encoding", async () => {
  const alphabet = [
    ..."ab ⟦⟧〚█é\\\t\n\r\f\x1b\x85\xad\u034f\u061c\u200b\u200c\u200d\u200f\u202e\u2066\ufeffمی👩\u{e0041}",
  ];
  const files: Record<string, Buffer> = {};
  const ranges = Array.from({ length: 24 }, (_, seed) => {
    const digest = createHash("sha512").update(`text ${seed}`).digest();
    const text = [...digest].map((byte) => alphabet[byte % alphabet.length]).join("");
    const wide = (start: string) => Buffer.from(start + text, "utf16le");
    const forms = [
      Buffer.from(`\ufeff${text}`),
      Buffer.concat([Buffer.from(text), digest]),
      wide("\ufeff"),
      wide("a".repeat(200)).swap16(),
    ];
    const { length } = (files[seed] = forms[seed % forms.length]);
    const [start, gap] = [seed % 3 ? 0 : 2 * (digest[0] % 8), length - 40 - 2 * (digest[1] % 20)];
    return `--as-is papers/${seed} --range papers/${seed} ${start}..${gap} --range papers/${seed} ${gap + 2 + (seed & 4) / 2}..${length - (seed & 8)}`;
  });
  const texts = new Scene({
    ...files,
    "from Jane Roe.txt": "All but the name.",
    "Redacted-a": "⟦1 byte hidden⟧",
  });
  const proof = texts.prove(
    "texts.proof",
    `disclose papers.sealed papers/Redacted-a 'papers/from Jane Roe.txt' --hide 'Jane Roe' ${ranges.join(" ")}`,
  );
  texts.ok("keyproof verify texts.proof --file papers.sealed -o shown");
  const verdict = await verifyWith(CODE, { proof, file: texts.path("papers.sealed") });
  assert(verdict.verdict === "valid" && verdict.documents.length === 26);
  for (const document of verdict.documents) {
    const { member } = document;
    const copy = savedCopy(document, (take) => verdict.read((_, part) => take(part), { member }));
    const written = texts.read(`shown/papers/${savedName(document)}`);
    assert.equal(hex(new Uint8Array(await copy.arrayBuffer())), hex(written), savedName(document));
  }
});

test("a proof is fresh only for a challenge that was given", async () => {
  for (const [challenge, outcome] of [
    [undefined, false],
    [CHALLENGE, true],
    ["", "other-challenge"],
  ] as const) {
    const verdict = await compare(redacted, sealed, challenge);
    assert.equal(verdict.verdict === "valid" ? verdict.fresh : verdict.cause, outcome);
  }
});

test("the right file, cut off, is not called another file", async () => {
  const file = scene.altered("papers.sealed", "cut.sealed", (bytes) => bytes.subarray(0, -9));
  assert.match(causeOf(await compare(redacted, file, "mistyped")), /^(other-challenge|file-cut-short)$/);
});

test("an OpenSSL proof tells another file from another challenge", async () => {
  const [proof, file] = ["openssl-halo2.proof", "numbers.aes128"].map((name) =>
    packagePath(`tests/fixtures/v1/${name}`),
  );
  scene.write("other.aes128", flipped(-1)(readFileSync(file)));
  assert.equal(causeOf(await compare(proof, scene.path("other.aes128"), "fixture")), "other-file");
  assert.equal(causeOf(await compare(proof, sealed, "fixture")), "other-file");
  assert.equal(causeOf(await compare(proof, file, "another")), "other-challenge");
});

test("an age proof tells another file from a damaged one, and from another challenge", async () => {
  const [proof, file] = ["age-excerpt.proof", "numbers.age"].map((name) =>
    packagePath(`tests/fixtures/other-files/${name}`),
  );
  const other = packagePath("tests/cases/age/numbers.age");
  scene.write("short.age", readFileSync(file).subarray(0, 200));
  assert.equal(causeOf(await compare(proof, other, "fixture")), "other-file");
  assert.equal(causeOf(await compare(proof, scene.path("short.age"), "fixture")), "file-cut-short");
  assert.equal(causeOf(await compare(proof, file, "another")), "other-challenge");
});

test("a file that changes after its verdict gives no document", async () => {
  const file = scene.read("papers.sealed");
  const verdict = await verifyWith(CODE, {
    proof: new Blob([new Uint8Array(scene.read("redacted.proof"))]),
    file,
  });
  assert(verdict.verdict === "valid");
  assert.throws(() => verdict.read(() => {}, { member: 9 }), /not disclosed/);
  file[file.length - 1] ^= 1;
  assert.throws(() => verdict.read(() => {}), /damaged/);
});

test("a mistake in the call throws, and is never taken for no expectation", async () => {
  const call = (options: object) => verifyWith(CODE, { proof: redacted, file: sealed, ...options });
  await assert.rejects(call({ chalenge: "x" }), /unknown option "chalenge"/);
  await assert.rejects(call({ challenge: null }), /challenge must be/);
  await assert.rejects(call({ identity: "" }), /this has 0/);
  await assert.rejects(call({ proof: undefined }), /proof must be/);
  await assert.rejects(call({ file: scene.folder }), /plain file/);
});

test("the verifier names no path of the machine that built it", () => {
  const text = readFileSync(packagePath("build/verify.wasm"), "latin1");
  const paths = text.match(/[\w./-]+\.rs/g)!;
  assert(paths.some((path) => path.includes("checkout/provers/")));
  for (const local of [packagePath("."), "/registry/src/", "/rustlib/"]) assert(!text.includes(local), local);
});
