/** Drives the page in headless Chromium. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";

const PROVING_TIMEOUT_MS = 300_000;

export function launchChromium(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM || onPath.find((path) => existsSync(path));
  if (!executablePath) {
    throw new Error(
      "Chromium is missing: run `sudo apt-get install chromium`, or set CHROMIUM to a browser's executable",
    );
  }
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Types the key, claims, and returns what the page then says. */
export async function claimWith(page: Page, key: string): Promise<{ paid: boolean; message: string }> {
  await page.getByLabel("Key").fill(key);
  await page.getByRole("button", { name: "Prove and claim" }).click();
  const outcome = page.locator("#status:is(.paid, .failed)");
  await outcome.waitFor({ timeout: PROVING_TIMEOUT_MS });
  return { paid: (await outcome.getAttribute("class")) === "paid", message: await outcome.innerText() };
}
