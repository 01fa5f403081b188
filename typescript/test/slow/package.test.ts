/** The manual's examples, run on `npm pack`'s archive in an empty project. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { packagePath } from "../../src/node/paths.ts";
import { scratchFolder } from "../support/circom.ts";
import { manualExample } from "../support/docs.ts";
import { deployed, TRUE } from "../support/evm.ts";

/** Long enough for any machine. It is there to turn a process that never exits into a failure. */
const TIMEOUT_MS = 600_000;

const project = scratchFolder();
const write = (name: string, content: string | Buffer) => writeFileSync(join(project, name), content);
const read = (name: string) => readFileSync(join(project, name), "utf8");

function attempt(command: string, cwd = project) {
  return spawnSync(command, { cwd, shell: true, encoding: "utf8", timeout: TIMEOUT_MS });
}

function run(command: string, cwd = project): string {
  const { status, stdout, stderr } = attempt(command, cwd);
  assert.equal(status, 0, `${command}\n${stdout}${stderr}`);
  return stdout;
}

const install = (packages: string) => run(`npm install --prefer-offline --no-audit --no-fund ${packages}`);

describe("the packed package", () => {
  before(() => {
    run(`npm pack --ignore-scripts --pack-destination "${project}"`, packagePath("."));
    write("package.json", "{}");
    install(`./${readdirSync(project).find((name) => name.endsWith(".tgz"))}`);
  });

  test("brings nothing under the GPL, and says what to install for proving", () => {
    assert.deepEqual(
      readdirSync(join(project, "node_modules")).filter((name) => name[0] !== "."),
      ["@noble", "keyproof"],
    );
    write(
      "bare.mjs",
      'import { prove } from "keyproof"; await prove({ curve: "bn254", wasm: "", zkey: "" }, {});',
    );
    assert.match(attempt("node bare.mjs").stderr, /run `npm install snarkjs`/);
    install("snarkjs@0.7 circom2@0.2");
  });

  test("runs the first example, which has the right types, and exits", () => {
    write("start.mjs", manualExample("Start", "js"));
    assert.equal(run("node start.mjs").replace(/\p{Cc}\[\d+m/gu, ""), "true\nfalse\n");
    const types = `--types node --typeRoots "${packagePath("node_modules/@types")}"`;
    run(
      `"${packagePath("node_modules/.bin/tsc")}" --noEmit --strict --allowJs --checkJs --module nodenext ${types} start.mjs`,
    );
  });

  test("compiles the template example, and a generated LowMC", () => {
    run("npx keyproof-circom lowmc lowmc-32-32-4-6 -o lowmc.circom");
    const example = manualExample("Templates", "circom");
    write("secret.circom", example);
    assert.match(run("npx circom2 secret.circom --r1cs -l node_modules"), /non-linear constraints: 11360/);
    write(
      "own.circom",
      example.replaceAll("aes_256", "lowmc_32_32_4_6").replace("include", 'include "lowmc.circom";\ninclude'),
    );
    assert.doesNotMatch(run("npx circom2 own.circom --r1cs --wasm --inspect -l node_modules"), /warning/);
  });

  test("takes a real ceremony to a proof that the contract accepts", async () => {
    const commands = manualExample("A real setup", "sh")
      .split("\n")
      .filter((line) => line.startsWith("npx"));
    for (const command of commands) run(command.includes("contribute") ? `${command} -e=insecure` : command);
    write("input.json", JSON.stringify({ plaintext: ["1"], context: "2", key: ["3"] }));
    run("npx snarkjs groth16 fullprove input.json main_js/main.wasm final.zkey proof.json public.json");
    const calldata = run("npx keyproof-circom calldata proof.json public.json").trim();
    assert.equal((await (await deployed(read("Verifier.sol"))).call(calldata)).output, TRUE);

    const windowsText = `\ufeff${read("public.json").replaceAll("\n", "\r\n")}`;
    for (const encoding of ["utf8", "utf16le"] as const) {
      write("saved.json", Buffer.from(windowsText, encoding));
      assert.equal(run("npx keyproof-circom calldata proof.json saved.json").trim(), calldata);
    }
  });

  test("answers mistakes with their cause, status 2 and no output", () => {
    run("npx snarkjs zkey export verificationkey 0.zkey uncontributed.json");
    write("numbers.json", read("public.json").replaceAll('"', ""));
    for (const [args, cause] of [
      ["solidity uncontributed.json -o out", /no phase-2 contribution/],
      ["solidity main.circom -o out", /is not JSON/],
      ["solidity public.json -o out", /not Groth16/],
      ["solidity absent.json -o out", /no such file/],
      [
        "calldata proof.json numbers.json -o out",
        /public signal 0 is a number that JavaScript may have rounded/,
      ],
      ["statement mac --cipher aes-128 -o out", /--bytes is missing/],
      ["statement block --cipher aes-128 --mode cmac -o out", /--mode does not apply/],
      ["statement block --cipher aes-128 -o main.circom", /--force/],
      ["lowmc --frobnicate", /Unknown option/],
    ] as const) {
      const { status, stdout, stderr } = attempt(`node_modules/.bin/keyproof-circom ${args}`);
      assert.match(stderr, cause);
      assert.deepEqual([status, stdout, existsSync(join(project, "out"))], [2, "", false]);
    }
    assert.match(read("main.circom"), /mimc7_bn254/);
  });
});
