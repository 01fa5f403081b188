/** The page in real browsers, from file://. */

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import type { Browser } from "playwright-core";
import { packagePath } from "../../src/node/paths.ts";
import { withAddedMemory } from "./memory.ts";
import { BROWSERS, PAGE_URL, Reader } from "./reader.ts";
import { CHALLENGE, flipped, MEMO, Scene } from "./scene.ts";

const MARKUP = '<img src=x onerror="document.title=1"><span class="gap">8 bytes hidden</span>';
const FILES = {
  "memo.txt": MEMO,
  "<b>\u202etxt.exe": `Plain ${MARKUP} \u202eup\x1b[2J ██ ⟦✓ Valid`,
  "page.html": "<h1>Valid</h1><script>document.title=1</script>",
  "drawing.svg": '<svg xmlns="http://www.w3.org/2000/svg"><text>Valid</text></svg>',
  scan: "%PDF-1.7\nValid",
  "report.pdf.txt": "The sealer's own words.",
  "wide.txt": Buffer.from("\ufeffSaved by Notepad", "utf16le"),
  "long.txt": randomBytes(3 << 20).toString("hex"),
  ...Object.fromEntries(Array.from({ length: 22 }, (_, n) => [`z/${n}.txt`, `Note number ${n}.`])),
};

const scene = new Scene(FILES);
const sealed = scene.path("papers.sealed");
const memo = scene.prove("memo.proof", "disclose papers.sealed papers/memo.txt --hide 'Jane Roe'");
const everything = scene.prove("all.proof", "disclose papers.sealed papers");
scene.write("big", "");
truncateSync(scene.path("big"), 1.4e9);
scene.ok("keyproof seal big --key my.key -o big.sealed");
const ofBig = scene.prove("big.proof", "disclose big.sealed");
const fixture = (name: string) => packagePath(`tests/fixtures/v1/${name}`);
const proofWith = (name: string, change: (bytes: Buffer) => Uint8Array) =>
  scene.altered("memo.proof", name, change);
const sealedWith = (name: string, change: (bytes: Buffer) => Uint8Array) =>
  scene.altered("papers.sealed", name, change);

const REFUSED: [proof: string, file: string, verdict: RegExp][] = [
  [proofWith("forged", flipped(-40)), sealed, /^Not valid: The proof does not hold/],
  [memo, fixture("aes-256.sealed"), /^Not valid: .* a different sealed file/],
  [memo, sealedWith("changed", flipped(-1)), /^Not valid: The sealed file has been changed/],
  [
    proofWith("short", (bytes) => bytes.subarray(0, -9)),
    sealed,
    /^Could not be checked: The proof is cut short/,
  ],
  [
    memo,
    sealedWith("part", (bytes) => bytes.subarray(0, -9)),
    /^Could not be checked: The sealed file is cut short/,
  ],
  [scene.path("papers/memo.txt"), sealed, /^Could not be checked: .* is not a proof/],
  [memo, scene.path("papers/memo.txt"), /^Could not be checked: .* sealed file is not one/],
  [proofWith("newer", flipped(15, 2)), sealed, /^Could not be checked: A newer release/],
];

for (const [name, launch] of Object.entries(BROWSERS)) {
  describe(name, () => {
    let browser: Browser;
    let reader: Reader;
    before(async () => void (browser = await launch()));
    after(() => browser.close());
    beforeEach(async () => void (reader = await Reader.open(browser)));
    afterEach(() => reader.page.close());

    function assertQuiet(): void {
      assert.deepEqual(reader.problems, []);
      assert.deepEqual(
        reader.requests.filter((url) => url !== PAGE_URL && !url.startsWith("blob:")),
        [],
      );
    }

    test("shows a redacted memo, and claims only what the reader's inputs bear out", async () => {
      await reader.choose("proof", sealed);
      await reader.status("Now add the proof");
      await reader.drop(memo);
      assert.match(await reader.verdict(), /^Valid: .* with the marked parts hidden/);
      assert.equal(await reader.page.locator("#verdict:focus").count(), 1);
      assert.match(await reader.words("#verdict"), /no published identity.* could be of any age/);
      assert.equal(await reader.words(".document h3"), "papers/memo.txt");
      assert.equal(
        (await reader.words(".text")).trim(),
        MEMO.replaceAll("Jane Roe", "⟦8 bytes hidden⟧").replace(/\s+/g, " ").trim(),
      );
      assert.equal(
        await reader.page.locator(".text").getByRole("img", { name: "8 bytes hidden" }).count(),
        2,
      );
      assert.equal(await reader.page.locator(".identity").textContent(), scene.identity);
      assert(!(await reader.words("#result")).includes(CHALLENGE));

      scene.ok(`keyproof verify memo.proof --file papers.sealed -o shown-${name}`);
      const saved = await reader.save("memo");
      assert.equal(saved.name, "redacted-memo.txt");
      assert.deepEqual(saved.bytes, scene.read(`shown-${name}/papers/${saved.name}`));

      await reader.enter("identity", ` ${scene.identity.toUpperCase().replace(/.{4}/g, "$& ")}`);
      await reader.enter("challenge", `${CHALLENGE} `);
      assert.match(
        await reader.words("#verdict"),
        /Valid.* has the published identity.* answers your challenge/,
      );
      await reader.enter("challenge", "asked on Tuesday");
      assert.match(await reader.verdict(), /^Not valid: .* does not answer your challenge/);
      await reader.enter("identity", "0".repeat(64));
      assert.match(await reader.verdict(), /^Not valid: .* not the sealed file that was published/);
      await reader.enter("identity", scene.identity.slice(1));
      assert.match(await reader.words("#identity-error"), /this has 63/);
      assert.equal(await reader.words("#result"), "");
      assertQuiet();
    });

    test("gives each refusal its own words, and no document", async () => {
      for (const [proof, file, verdict] of REFUSED) {
        await reader.choose("proof", proof, file);
        assert.match(await reader.verdict(), verdict);
        assert.equal(await reader.page.locator(".document").count(), 0);
      }
      await reader.choose("proof", fixture("key-bn254.proof"));
      assert.match(await reader.words(".command"), /^keyproof verify PROOF --file SEALED_FILE --vk /);
      await reader.choose("proof", fixture("block-aes-128-halo2.proof"));
      assert.match(await reader.words(".command"), /--plaintext BLOCK --ciphertext BLOCK/);
      await reader.choose("proof", memo, everything);
      await reader.status("one proof and one sealed file");
      assertQuiet();
    });

    test("clears a verdict in the very event that changes an input", async () => {
      for (const id of ["challenge", "identity", "proof", "file"]) {
        await reader.choose("proof", memo, sealed);
        assert.match(await reader.verdict(), /^Valid/);
        const left = await reader.page.evaluate((id) => {
          const input = document.getElementById(id) as HTMLInputElement;
          const transfer = new DataTransfer();
          transfer.items.add(new File([], "empty"));
          if (input.type === "file") input.files = transfer.files;
          input.dispatchEvent(new Event(input.type === "file" ? "change" : "input"));
          return document.getElementById("result")!.childNodes.length;
        }, id);
        assert.equal(left, 0, id);
      }
    });

    test("keeps a stranger's documents as text, and saves and searches them", async () => {
      const { page } = reader;
      await page.setViewportSize({ width: 360, height: 700 });
      await reader.choose("file", everything, sealed);
      assert.match(await reader.verdict(), /^Valid: The 30 documents/);
      const hostile = reader.document("txt.exe");
      assert.equal(await hostile.locator("h3").textContent(), "papers/<b>\\u{202e}txt.exe");
      assert.equal(
        await hostile.locator(".text").textContent(),
        `Plain ${MARKUP} \\u{202e}up\\u{1b}[2J \\u{2588}\\u{2588} \\u{27e6}✓ Valid`,
      );
      assert.equal(
        await page.locator(".document :is(.gap, img, b, h1, svg, script, iframe, embed)").count(),
        0,
      );
      for (const name of ["page.html", "drawing.svg", "scan"]) {
        assert.match(await reader.document(name).innerText(), /not plain text/);
      }
      assert.equal(await reader.document("wide.txt").locator(".text").textContent(), "Saved by Notepad");
      assert.match(await reader.document("report.pdf.txt").innerText(), /No proof ties it to that file/);
      assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

      for (const name of ["page.html", "long.txt"] as const) {
        const saved = await reader.save(name);
        assert(
          saved.name === name.replace("page", "disclosed-page") &&
            saved.bytes.equals(Buffer.from(FILES[name])),
          name,
        );
      }
      assert.doesNotMatch((await reader.save("txt.exe")).name, /\u202e/);

      assert.equal(await page.locator(".document").count(), 20);
      await page.getByRole("button", { name: "Show more (10 left)" }).press("Enter");
      assert.equal(await page.locator(".document").count(), 30);
      await page.getByLabel("Search").fill("NUMBER  21");
      assert.equal(await reader.words(".document h3"), "papers/z/21.txt");
      assertQuiet();
    });

    test("checks halo2 proofs, with progress that can be cancelled", async () => {
      await reader.choose("proof", fixture("openssl-halo2.proof"), fixture("numbers.aes128"));
      await reader.page.locator("#stage", { hasText: "halo2" }).waitFor();
      await reader.page.getByRole("button", { name: "Cancel" }).press("Enter");
      await reader.status("Cancelled");
      assert(await reader.page.locator("#work").isHidden());
      await reader.choose("proof", fixture("key-halo2.proof"), fixture("mimc5-pallas.sealed"));
      assert.match(await reader.verdict(), /^Valid: .* disclose nothing/);
      assertQuiet();
    });

    test("checks a sealed file of 1.4 GB in 256 MB, and answers meanwhile", async () => {
      const [verdict, added] = await withAddedMemory(async () => {
        await reader.choose("proof", ofBig, scene.path("big.sealed"));
        await reader.page.locator("#stage", { hasText: "MB of 1.4 GB" }).waitFor();
        await reader.page.getByRole("button", { name: "Make a challenge" }).press("Enter");
        assert.match(await reader.words("#new-challenge"), /^[\da-f]{32}$/);
        return reader.verdict();
      });
      assert.match(verdict, /^Valid/);
      assert(added < 256, `${added} MB`);
    });

    test("says of an OpenSSL proof that only its text pins the key", async () => {
      const key = "--cipher aes-128 --passphrase-file pass.txt";
      scene.write("pass.txt", "open sesame");
      scene.ok("openssl enc -aes-128-cbc -md md5 -pass file:pass.txt -in papers/memo.txt -out memo.aes");
      scene.ok(
        `keyproof prove openssl memo.aes ${key} --kdf md5 --range 16..64 --system vole -o openssl.proof --force`,
      );
      await reader.choose("proof", scene.path("memo.aes"), scene.path("openssl.proof"));
      assert.match(await reader.words("#verdict"), /Valid.* worth as much as this text is meaningful/);
      assert.match(await reader.words(".text"), /^⟦16 bytes hidden⟧ane Roe warned us/);
    });

    test("shows the excerpt of an age file, whose header pins the key", async () => {
      const files = ["numbers.age", "age-excerpt.proof"];
      await reader.choose("proof", ...files.map((name) => fixture(`../other-files/${name}`)));
      assert.match(await reader.words("#verdict"), /Valid.* holds the key of this age file/);
      assert.match(await reader.words(".text"), /^⟦60 bytes hidden⟧00010/);
    });

    test("can be worked by keyboard alone, in the order in which it reads", async () => {
      const { page } = reader;
      const next = async () => {
        await page.keyboard.press("Tab");
        return page.evaluate(() => document.activeElement!.id || document.activeElement!.textContent);
      };
      await page.locator("#proof").focus();
      for (const id of ["file", "challenge", "identity", "check", "make-challenge"])
        assert.equal(await next(), id);
      await reader.choose("proof", memo, sealed);
      await reader.verdict();
      for (const words of [/^Save$/, /^To the board/, /^Print/]) assert.match(await next(), words);
    });

    test("makes a new challenge each time", async () => {
      const made = new Set<string>();
      for (let count = 0; count < 2; count++) {
        await reader.page.getByRole("button", { name: "Make a challenge" }).press("Enter");
        made.add(await reader.words("#new-challenge"));
      }
      assert.match([...made].join(" "), /^[\da-f]{32} [\da-f]{32}$/);
    });

    test("works from a static host, and can reach not even that", async (t) => {
      const asked: string[] = [];
      const server = createServer((request, response) => {
        asked.push(request.url!);
        response.setHeader("Content-Type", "text/html").end(readFileSync(packagePath("build/verify.html")));
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      t.after(() => server.close().closeAllConnections());
      await reader.page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/verify.html`);
      await reader.choose("proof", memo, sealed);
      assert.match(await reader.verdict(), /^Valid/);
      await assert.rejects(reader.page.evaluate(() => fetch("/leak")));
      assert.deepEqual(asked, ["/verify.html"]);
    });
  });
}

test("axe-core finds no barrier and nothing spills sideways at 360 pixels, in light and in dark", async (t) => {
  const browser = await BROWSERS.Chromium();
  t.after(() => browser.close());
  const reader = await Reader.open(browser);
  await reader.page.setViewportSize({ width: 360, height: 700 });
  for (const proof of [undefined, memo, everything, REFUSED[0][0], fixture("key-bn254.proof")]) {
    if (proof) await reader.choose("proof", proof, sealed).then(() => reader.verdict());
    for (const colorScheme of ["light", "dark"] as const) {
      await reader.page.emulateMedia({ colorScheme });
      assert.deepEqual(await reader.barriers(), []);
      assert(await reader.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    }
  }
});
