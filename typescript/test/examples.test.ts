import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { packagePath } from "../src/node/paths.ts";
import { codeBlocks, readText, runExample } from "./support/docs.ts";

const examples = readdirSync(packagePath("typescript/src"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .flatMap((file) => {
    const comments = readText(`typescript/src/${file}`).replace(/^ \* ?/gm, "");
    return codeBlocks(comments, "js").map((code) => ({ file, code }));
  });

test("both entry points have examples", () => {
  for (const entry of ["keyproof", "keyproof/node"]) {
    assert(examples.some(({ code }) => code.includes(`from "${entry}"`)));
  }
});

for (const { file, code } of examples)
  test(`the example in ${file} prints what it says`, () => runExample(code));
