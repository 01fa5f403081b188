import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { claimWith, launchChromium } from "./browser.ts";
import { type Demo, startDemo } from "./demo.ts";

const SITE = resolve("build/dapp");

async function claimHeadless({ url, key }: Demo): Promise<boolean> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(url);
    const { paid, message } = await claimWith(page, key);
    const path = resolve(SITE, "screenshot.png");
    await page.screenshot({ path, fullPage: true });
    console.log(`${message}\nScreenshot: ${path}`);
    return paid;
  } finally {
    await browser.close();
  }
}

try {
  const { values } = parseArgs({
    options: { headless: { type: "boolean" }, port: { type: "string", default: "0" } },
  });
  const port = Number(values.port);
  if (!/^\d+$/.test(values.port) || port > 65_535) throw new Error("--port takes a number up to 65535");
  const demo = await startDemo(SITE, port, (step) => console.error(`${step}...`));
  if (values.headless) {
    process.exitCode = (await claimHeadless(demo).finally(() => demo.stop())) ? 0 : 1;
  } else {
    console.log(`Open ${demo.url} and enter this run's throwaway key: ${demo.key}\nPress Ctrl-C to stop.`);
  }
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 2;
}
