import assert from "node:assert/strict";
import { test } from "node:test";
import { claimWith, launchChromium } from "../../../examples/dapp/browser.ts";
import { startDemo } from "../../../examples/dapp/demo.ts";
import { scratchFolder } from "../support/circom.ts";

test("the dApp proves in Chromium and is paid, and the key stays in the page", async (t) => {
  const demo = await startDemo(scratchFolder(), 0, () => undefined);
  t.after(() => demo.stop());
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const requests: { url: string; body: string; headers: string }[] = [];
  const problems: string[] = [];
  page.context().on("request", (request) => {
    requests.push({
      url: request.url(),
      body: request.postData() ?? "",
      headers: JSON.stringify(request.headers()),
    });
  });
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  await page.goto(demo.url);

  assert.match((await claimWith(page, "abc")).message, /must be 32 hex digits/);
  assert.match((await claimWith(page, "0".repeat(32))).message, /wrong key/);
  assert.equal(await page.locator("#reward").innerText(), "1 ETH");

  const seen = await page.evaluateHandle(() => {
    const bar = document.querySelector("progress")!;
    const values: number[] = [];
    new MutationObserver(() => values.push(bar.value)).observe(bar, { attributes: true });
    return values;
  });
  const { paid, message } = await claimWith(page, ` ${demo.key.toUpperCase()} `);
  assert(paid, message);
  assert.match(message, /now holds 1 ETH/);
  assert.equal(await page.locator("#reward").innerText(), "Already claimed");
  assert.equal(await page.getByLabel("Key").inputValue(), "");
  const fractions = await seen.jsonValue();
  assert.deepEqual(fractions, fractions.toSorted());
  assert(new Set(fractions).size >= 4 && fractions.at(-1) === 1);
  assert.deepEqual(problems, []);

  const sent = requests.filter(({ url }) => !/^(blob|data):/.test(url));
  const key = BigInt(`0x${demo.key}`);
  for (const request of sent) {
    assert(request.url.startsWith(demo.url));
    for (const spelling of [
      key.toString(16),
      key.toString(),
      Buffer.from(demo.key, "hex").toString("base64"),
    ]) {
      assert(!JSON.stringify(request).toLowerCase().includes(spelling.toLowerCase()));
    }
  }
  const [claim, ...others] = sent.filter(({ body }) => body);
  assert.deepEqual(others, []);
  assert.match(claim.body, /^\{"calldata":"0x[\da-f]{712}"\}$/);

  const post = async (body: string) => (await fetch(claim.url, { method: "POST", body })).json() as unknown;
  assert.deepEqual(await post(claim.body), { paid: false, reason: "AlreadySettled" });
  assert.deepEqual(await post("{"), { paid: false, reason: "this is not the calldata of a claim" });
});
