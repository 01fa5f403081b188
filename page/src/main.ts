/** The form. Whatever changes an input clears the verdict first. */

import { bytesToHex } from "@noble/hashes/utils.js";
import { parseIdentity } from "../../typescript/src/verify/identity.ts";
import { size } from "./amounts.ts";
import { startCheck } from "./check.ts";
import { byId } from "./dom.ts";
import { type Slot, SLOTS, sortFiles } from "./slots.ts";
import { label } from "./text.ts";

const [challenge, identity] = [byId<HTMLInputElement>("challenge"), byId<HTMLInputElement>("identity")];
const files = new Map<Slot, File>();
let current = new AbortController();
/** Files are sorted in the order in which they came. */
let sorting = Promise.resolve();

function say(status: string): void {
  byId("status").textContent = status;
}

function clear(status = ""): void {
  current.abort();
  current = new AbortController();
  identity.removeAttribute("aria-invalid");
  byId("identity-error").textContent = "";
  say(status);
}

function check(): void {
  clear();
  let published: string | undefined;
  try {
    published = identity.value.trim() ? bytesToHex(parseIdentity(identity.value)) : undefined;
  } catch (error) {
    identity.setAttribute("aria-invalid", "true");
    byId("identity-error").textContent = `This is not an identity: ${(error as Error).message}.`;
    return identity.focus();
  }
  const [proof, file] = [files.get("proof"), files.get("file")];
  if (!proof) return say(file ? "Now add the proof." : "Choose the proof and the sealed file first.");
  const asked = challenge.value.trim() ? challenge.value : undefined;
  startCheck({ proof, file, challenge: asked, identity: published }, current.signal, say);
}

function take(given: File[], aimedAt?: Slot): void {
  if (given.length === 0) return;
  clear();
  sorting = sorting.then(async () => {
    const sorted = await sortFiles(given, aimedAt ? [aimedAt] : SLOTS.filter((slot) => !files.has(slot)));
    if (!sorted) return clear("Give one proof and one sealed file at a time.");
    for (const [slot, file] of sorted) {
      files.set(slot, file);
      byId(`${slot}-name`).replaceChildren(label(file.name), ` (${size(file.size)})`);
      byId(`${slot}-slot`).classList.add("filled");
    }
    check();
  });
}

for (const slot of SLOTS) {
  const input = byId<HTMLInputElement>(slot);
  input.addEventListener("change", () => {
    take([...input.files!], slot);
    // Choosing the same file again must count as a change, since it may have been downloaded anew.
    input.value = "";
  });
}

for (const field of [challenge, identity]) {
  field.addEventListener("input", () =>
    clear(files.size === SLOTS.length ? "Press Enter to check again." : ""),
  );
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  check();
});

byId("cancel").addEventListener("click", () => {
  clear("Cancelled. There is no verdict.");
  byId("check").focus();
});

for (const type of ["dragover", "dragleave", "drop"] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    const aimedAt = SLOTS.find((slot) => event.composedPath().includes(byId(`${slot}-slot`)));
    if (type === "drop") take([...event.dataTransfer.files], aimedAt);
  });
}

const [fresh, copy] = [byId("new-challenge"), byId("copy-challenge")];

byId("make-challenge").addEventListener("click", () => {
  fresh.textContent = bytesToHex(crypto.getRandomValues(new Uint8Array(16)));
  [copy.hidden, copy.textContent] = [false, "Copy"];
});

copy.addEventListener("click", () => {
  getSelection()?.selectAllChildren(fresh);
  // A page from a host without HTTPS has no clipboard, and the text is then left selected.
  navigator.clipboard?.writeText(fresh.textContent).then(
    () => (copy.textContent = "Copied"),
    () => (copy.textContent = "Copy it by hand"),
  );
});
