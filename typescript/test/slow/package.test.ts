/** The manual's examples, run on `npm pack`'s archive in an empty project. */

import assert from "node:assert/strict";
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { before, describe, test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { packagePath } from "../../src/node/paths.ts";
import { manualExamples, promisedOutput, readText } from "../support/docs.ts";
import { deployed, TRUE } from "../support/evm.ts";
import { Sandbox } from "../support/sandbox.ts";

const { version, files, devDependencies } = JSON.parse(readText("package.json")) as {
  version: string;
  files: string[];
  devDependencies: Record<string, string>;
};
const TOOLS = "hardhat@2.29.1 @solarity/hardhat-zkit@0.5.15 circomkit@0.3.4";
const QUIETLY = "--prefer-offline --no-audit --no-fund";

const project = new Sandbox();
const example = (heading: string, language: string) => manualExamples("circom", heading, language)[0];
const commands = (script: string) => script.split("\n").filter((line) => /^npx /.test(line));

/** Builds and packs a copy of the sources, which is gone before anything is installed. */
function pack(): void {
  const copy = new Sandbox();
  const sources = [
    "package.json",
    "README.md",
    "tsconfig.json",
    "tsconfig.build.json",
    "typescript",
    ...files,
  ];
  for (const name of sources.filter((name) => name !== "dist" && !name.startsWith("!"))) {
    cpSync(packagePath(name), copy.path(name), { recursive: true });
  }
  symlinkSync(packagePath("node_modules"), copy.path("node_modules"));
  copy.ok(`npm pack --pack-destination '${project.folder}'`);
  rmSync(copy.folder, { recursive: true });
}

describe("the packed package", () => {
  before(() => {
    pack();
    project.write("package.json", "{}");
    project.ok(`npm install ./keyproof-${version}.tgz ${QUIETLY}`);
  });

  test("has its licences, brings nothing under the GPL, and says what to install for proving", () => {
    const installed = (folder: string) => readdirSync(project.path(folder)).filter((name) => name[0] !== ".");
    assert.deepEqual(installed("node_modules"), ["@noble", "keyproof"]);
    for (const name of installed("node_modules/@noble")) {
      assert.equal(
        project.json<{ license: string }>(`node_modules/@noble/${name}/package.json`).license,
        "MIT",
      );
    }
    assert.deepEqual(
      installed("node_modules/keyproof").join(" "),
      "LICENSE-APACHE LICENSE-MIT README.md circuits contracts dist docs package.json",
    );
    project.write(
      "bare.mjs",
      'import { prove } from "keyproof"; await prove({ curve: "bn254", wasm: "", zkey: "" }, {});',
    );
    project.fails("node bare.mjs", 1, /run `npm install snarkjs`/);
  });

  test("installs, and runs the first example, which has the right types and exits", () => {
    const types = `@types/node@${devDependencies["@types/node"]}`;
    project.ok(`${example("Start", "sh").trim().replace("path/to", ".")} '${types}' ${QUIETLY}`);
    const start = example("Start", "js");
    project.write("start.mjs", start);
    assert.equal(stripVTControlCharacters(project.ok("node start.mjs")), promisedOutput(start));
    const tsc = packagePath("node_modules/.bin/tsc");
    project.ok(`'${tsc}' --noEmit --strict --allowJs --checkJs --module nodenext --types node start.mjs`);
  });

  test("compiles the template example, and a generated LowMC", () => {
    const source = example("Templates", "circom");
    project.write("secret.circom", source);
    assert.match(project.ok(example("Templates", "sh")), /non-linear constraints: 11360/);
    project.ok("npx keyproof-circom lowmc lowmc-32-32-4-6 -o lowmc.circom");
    project.write(
      "own.circom",
      source
        .replaceAll("aes_256", "lowmc_32_32_4_6")
        .replace("key[2]", "key[1]")
        .replace("include", 'include "lowmc.circom";\ninclude'),
    );
    assert.doesNotMatch(
      project.ok("npx circom2 own.circom --r1cs --wasm --inspect -l node_modules"),
      /warning/,
    );
  });

  test("takes a real ceremony to a proof that the contract accepts", async () => {
    for (const line of commands(example("A real setup", "sh"))) {
      project.ok(line.includes("contribute") ? `${line} -e=insecure` : line);
    }
    project.write("input.json", JSON.stringify({ plaintext: ["1"], context: "2", key: ["3"] }));
    project.ok(
      "npx snarkjs groth16 fullprove input.json main_js/main.wasm final.zkey proof.json public.json",
    );
    const calldata = project.ok("npx keyproof-circom calldata proof.json public.json");
    assert.equal(
      (await (await deployed(project.read("Verifier.sol").toString())).call(calldata)).output,
      TRUE,
    );

    assert.match(
      project.ok("npx keyproof-circom solidity verification_key.json --name Mine"),
      /^contract Mine /m,
    );

    const windowsText = `\ufeff${project.read("public.json").toString().replaceAll("\n", "\r\n")}`;
    for (const encoding of ["utf8", "utf16le"] as const) {
      project.write("saved.json", Buffer.from(windowsText, encoding));
      assert.equal(project.ok("node_modules/.bin/keyproof-circom calldata proof.json saved.json"), calldata);
    }
  });

  test("runs the examples in --help, and names its version", () => {
    const examples = project
      .ok("node_modules/.bin/keyproof-circom --help")
      .split("Examples:\n")[1]
      .split("\n");
    assert.equal(examples.length, 4);
    for (const line of examples) project.ok(`node_modules/.bin/${line.trim()} --force`);
    assert.equal(
      project.ok("node_modules/.bin/keyproof-circom --version"),
      `keyproof-circom ${version}, circuit version 1`,
    );
  });

  test("answers mistakes with their cause, status 2 and no output", () => {
    project.ok("npx snarkjs zkey export verificationkey 0.zkey uncontributed.json");
    project.write("numbers.json", project.read("public.json").toString().replaceAll('"', ""));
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
      ["solidity verification_key.json --name 2fast -o out", /no Solidity identifier/],
      ["calldata proof.json public.json --name A -o out", /--name does not apply/],
      ["lowmc --frobnicate", /Unknown option/],
    ] as const) {
      const { status, stdout, stderr } = project.run(`node_modules/.bin/keyproof-circom ${args}`);
      assert.match(stderr, cause);
      assert.deepEqual([status, stdout, existsSync(project.path("out"))], [2, "", false]);
    }
    assert.match(project.read("main.circom").toString(), /mimc7_bn254/);
  });

  test("has the notes' circuit, of the manual's size, and their wallet", () => {
    project.ok(`npm install @zk-kit/imt@${devDependencies["@zk-kit/imt"]} circom2 ${QUIETLY}`);
    const wallet = 'import { newSpendingKey } from "keyproof/notes"; console.log(newSpendingKey());';
    assert.match(project.ok(`node --input-type=module -e '${wallet}'`), /^kpspend1/);
    const log = project.ok("npx circom2 node_modules/keyproof/circuits/private-notes.circom --r1cs");
    const [products, sums] = [...log.matchAll(/linear constraints: (\d+)/g)].map(([, count]) =>
      Number(count),
    );
    const count = (products + sums).toLocaleString("en");
    assert(readText("docs/private-notes.md").includes(`${count} at \`--O1\``), count);
  });

  test("compiles under hardhat-zkit and circomkit", () => {
    // Both run the `circom` on the PATH. Without one, hardhat-zkit would download a compiler.
    const bin = new Sandbox();
    bin.write("circom", `#!/bin/sh\nexec '${packagePath("node_modules/.bin/circom2")}' "$@"\n`);
    chmodSync(bin.path("circom"), 0o755);
    const dapp = new Sandbox(bin.folder);
    dapp.write("package.json", "{}");
    const archive = project.path(`keyproof-${version}.tgz`);
    dapp.ok(`npm install '${archive}' ${TOOLS} --ignore-scripts ${QUIETLY}`);
    dapp.ok(`node -e 'require.resolve("keyproof/circuits/core/bits.circom")'`);

    mkdirSync(dapp.path("circuits"));
    // The manual's example with a smaller cipher, and with one of the shipped LowMC files included.
    const secret = example("Templates", "circom")
      .replaceAll("aes_256()", "keyproofSpeedy(1)")
      .replace("key[2]", "key[1]")
      .replace("include", 'include "keyproof/circuits/generated/lowmc-129-129-43-4.circom";\ninclude');
    dapp.write("circuits/secret.circom", secret);
    for (const [kind, options] of Object.entries({
      block: "--cipher lowmc-21-16-3-5",
      mac: "--cipher mimc5-bn254 --bytes 40",
      encryption: "--cipher mimc5-bn254 --blocks 2",
    })) {
      dapp.ok(`node_modules/.bin/keyproof-circom statement ${kind} ${options} -o circuits/${kind}.circom`);
    }
    dapp.write("hardhat.config.js", 'require("@solarity/hardhat-zkit");\nmodule.exports = { zkit: {} };');
    assert.match(dapp.ok("node_modules/.bin/hardhat zkit compile"), /Successfully compiled 4 circuits/);

    dapp.write("circuits/own.circom", secret.replace(/^component main.*/m, ""));
    dapp.write("circuits.json", JSON.stringify({ own: { file: "own", template: "Secret" } }));
    dapp.write("circomkit.json", JSON.stringify({ version: "2.1.5", include: ["./node_modules"] }));
    dapp.ok("node_modules/.bin/circomkit compile own");
    assert(existsSync(dapp.path("build/own/own_js/own.wasm")));
  });
});
