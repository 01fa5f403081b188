/** `keyproof/verify`, from `npm pack`'s archive in an empty project. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, rmSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { before, test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { buildSync } from "esbuild";
import { launchChromium } from "../../../examples/dapp/browser.ts";
import { packagePath } from "../../src/node/paths.ts";
import { manualExamples, promisedOutput } from "../support/docs.ts";
import { MEMO, Scene } from "./scene.ts";

const project = new Scene({ "memo.txt": MEMO });
const WASM = project.path("node_modules/keyproof/dist/verify/verify.wasm");
const [example] = manualExamples("page", "In your own program", "js");

before(() => {
  project.prove("memo.proof", "disclose papers.sealed papers --hide 'Jane Roe'");
  project.write("package.json", "{}");
  project.write("example.mjs", example);
  project.ok(`npm pack '${packagePath(".")}'`);
  project.ok("npm install ./keyproof-*.tgz --prefer-offline --no-audit --no-fund");
});

test("the manual's example runs in Node.js, and has the right types", () => {
  assert.equal(stripVTControlCharacters(project.ok("node example.mjs")), promisedOutput(example));
  const tsc = packagePath("node_modules/.bin/tsc");
  project.ok(`'${tsc}' --noEmit --strict --allowJs --checkJs --module nodenext example.mjs`);
});

test("it runs in a browser, once bundled", async (t) => {
  project.write(
    "app.js",
    `import { verify } from "keyproof/verify";
    const [proof, file] = await Promise.all(["memo.proof", "papers.sealed"].map(async (name) => (await fetch(name)).blob()));
    const { verdict } = await verify({ proof, file });
    document.body.appendChild(document.createElement("output")).append(verdict);`,
  );
  buildSync({
    entryPoints: [project.path("app.js")],
    bundle: true,
    format: "esm",
    outfile: project.path("bundle.js"),
  });
  project.write(
    "index.html",
    '<link rel="icon" href="data:,"><script type="module" src="bundle.js"></script>',
  );
  cpSync(WASM, project.path("verify.wasm"));
  const server = createServer(({ url }, response) => {
    response
      .setHeader("Content-Type", url!.endsWith(".js") ? "text/javascript" : "text/html")
      .end(project.read(url!));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await launchChromium();
  t.after(() => browser.close().finally(() => server.close()));
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/index.html`);
  assert.equal(await page.locator("output").innerText({ timeout: 300_000 }), "valid");
});

test("a sealed file of 400 MB is checked in under 256 MB", () => {
  project.write("big", "");
  truncateSync(project.path("big"), 400e6);
  project.ok("keyproof seal big papers --key my.key -o big.sealed");
  project.prove("big.proof", "disclose big.sealed papers");
  project.write(
    "big.mjs",
    `import { verify } from "keyproof/verify";
    const { verdict } = await verify({ proof: "big.proof", file: "big.sealed" });
    console.log(verdict + " " + process.resourceUsage().maxRSS);`,
  );
  const [verdict, kibibytes] = project.ok("node big.mjs").split(" ");
  assert(verdict === "valid" && Number(kibibytes) * 1024 < 256e6, `${verdict} in ${kibibytes} KiB`);
});

test("a package that was made without Rust says what is missing", () => {
  rmSync(WASM);
  project.fails("node example.mjs", 1, /run scripts\/build-page/);
});
