import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test, type TestContext } from "node:test";
import { claimWith, launchChromium } from "../../../examples/dapp/browser.ts";
import { packagePath } from "../../src/node/paths.ts";
import { scratchFolder } from "../support/scratch.ts";

/** Starts the program behind `npm run dapp`, and reads the address and the key that it prints. */
async function startDapp(t: TestContext): Promise<{ url: string; key: string }> {
  const args = ["--import", import.meta.resolve("tsx"), packagePath("examples/dapp/main.ts"), "--port", "0"];
  const dapp = spawn(process.execPath, args, { cwd: scratchFolder(), stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => dapp.kill());
  for await (const line of createInterface(dapp.stdout)) {
    const found = /^Open (\S+) and enter .*: (\w+)$/.exec(line);
    if (found) return { url: found[1], key: found[2] };
  }
  assert.fail("the dApp did not start");
}

test("the dApp proves in Chromium and is paid, and the key stays in the page", async (t) => {
  const demo = await startDapp(t);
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

  for (const [key, fault] of [
    ["abc", "it has 3"],
    [`0x${demo.key.slice(1)}`, "it has 31"],
    [`0x${demo.key}00`, "it has 34"],
    ["correct horse", "character 2 is not one"],
  ]) {
    assert.equal(
      (await claimWith(page, key)).message,
      `Not claimed: the key of aes-128 must be 32 hex digits (0-9, a-f), but ${fault}.`,
    );
  }
  await page.locator("#recipient").fill("0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAe0");
  assert.match((await claimWith(page, demo.key)).message, /the recipient fails its EIP-55 checksum/);
  await page.locator("#recipient").fill("0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed");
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
