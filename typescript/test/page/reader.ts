/** Drives build/verify.html as a reader does, in the system's own browsers. */

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { type Browser, firefox, type Page } from "playwright-core";
import { launchChromium } from "../../../examples/dapp/browser.ts";
import { packagePath } from "../../src/node/paths.ts";
import { scratchFolder } from "../support/scratch.ts";

interface Saved {
  name: string;
  bytes: Buffer;
}

export const PAGE_URL = pathToFileURL(packagePath("build/verify.html")).href;

/** Long enough for any machine. */
const TIMEOUT_MS = 300_000;

const FIREFOX_DOWNLOADS = scratchFolder();

function launchFirefox(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["firefox-esr", "firefox"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.FIREFOX || onPath.find((path) => existsSync(path));
  assert(executablePath, "Firefox is missing: run `sudo apt-get install firefox-esr`, or set FIREFOX");
  // This channel speaks WebDriver BiDi, so it needs no patched build. Playwright is pinned for it:
  // 1.66 sends `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 does not know.
  return firefox.launch({
    channel: "moz-firefox",
    executablePath,
    downloadsPath: FIREFOX_DOWNLOADS,
    // The panel would take the keyboard.
    firefoxUserPrefs: { "browser.download.alwaysOpenPanel": false, "browser.download.panel.shown": true },
  });
}

/** Playwright does not report Firefox's downloads, so this waits for one to be whole on disk. */
async function firefoxDownload(): Promise<Saved> {
  for (const end = Date.now() + TIMEOUT_MS; Date.now() < end; await setTimeout(50)) {
    const [name = ".part", ...others] = readdirSync(FIREFOX_DOWNLOADS);
    const path = join(FIREFOX_DOWNLOADS, name);
    if (others.length > 0 || name.endsWith(".part") || !statSync(path, { throwIfNoEntry: false })?.size)
      continue;
    const bytes = readFileSync(path);
    rmSync(path);
    return { name, bytes };
  }
  assert.fail("nothing was saved");
}

async function chromiumDownload(page: Page): Promise<Saved> {
  const download = await page.waitForEvent("download");
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export const BROWSERS = { Chromium: launchChromium, Firefox: launchFirefox };

export class Reader {
  readonly requests: string[] = [];
  readonly problems: string[] = [];

  private constructor(readonly page: Page) {
    page.setDefaultTimeout(TIMEOUT_MS);
    page.on("request", (request) => this.requests.push(request.url()));
    page.on("pageerror", (error) => this.problems.push(error.message));
    page.on("console", (message) => this.problems.push(message.text()));
  }

  static async open(browser: Browser, url = PAGE_URL): Promise<Reader> {
    const reader = new Reader(await browser.newPage());
    await reader.page.goto(url);
    return reader;
  }

  choose(slot: "proof" | "file", ...paths: string[]): Promise<void> {
    return this.page.locator(`#${slot}`).setInputFiles(paths);
  }

  async drop(path: string): Promise<void> {
    await this.page.evaluate(
      (bytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "dropped"));
        document
          .querySelector("h1")!
          .dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      },
      [...readFileSync(path)],
    );
  }

  /** Types into a field, and presses Enter. */
  async enter(field: "challenge" | "identity", text: string): Promise<void> {
    await this.page.locator(`#${field}`).fill(text);
    await this.page.locator(`#${field}`).press("Enter");
  }

  /** Waits for the element, and gives its words on one line. */
  async words(selector: string): Promise<string> {
    return (await this.page.locator(selector).innerText()).replace(/\s+/g, " ");
  }

  async verdict(): Promise<string> {
    return `${await this.words("#verdict-title")}: ${await this.words("#summary")}`;
  }

  async status(words: string): Promise<void> {
    await this.page.locator("#status", { hasText: words }).waitFor();
  }

  document(name: string) {
    return this.page.locator(".document", { has: this.page.locator("h3", { hasText: name }) });
  }

  async save(name: string): Promise<Saved> {
    const isFirefox = this.page.context().browser()!.browserType() === firefox;
    const saved = isFirefox ? firefoxDownload() : chromiumDownload(this.page);
    await this.document(name).getByRole("button", { name: "Save" }).click();
    return saved;
  }

  /** What axe-core finds that would hinder a reader, as the page now stands. */
  async barriers(): Promise<string[]> {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
    return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join()}`);
  }
}
