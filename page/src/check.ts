/** One check, from its worker's start to its report. Aborting it takes away all that it has shown. */

import type { Progress, Refusal } from "../../typescript/src/verify/verdict.ts";
import { size } from "./amounts.ts";
import { byId, element } from "./dom.ts";
import { previewedBytes, shownBytes } from "./shape.ts";
import type { Given, Preview, Reply, Request, Shown } from "./messages.ts";
import { refusalReport, validReport } from "./report.ts";
import { savedCopy, savedName } from "./saved-copy.ts";

const [work, result, bar] = [byId("work"), byId("result"), byId<HTMLProgressElement>("progress")];
const WORKER_URL = URL.createObjectURL(new Blob([byId("worker").textContent], { type: "text/javascript" }));

function showProgress({ stage, done, total, unit }: Progress): void {
  const doing = stage === "reading" ? "Reading what is disclosed" : "Checking the sealed file";
  const step = stage.includes("parameters")
    ? "Preparing for a halo2 proof, which can take a minute"
    : "Checking the proof";
  byId("stage").textContent = unit === "bytes" ? `${doing}: ${size(done)} of ${size(total)}` : `${step}…`;
  if (total > 1) bar.value = done / total;
  else bar.removeAttribute("value");
  work.hidden = false;
}

/** `say` tells the reader what to do next, where there is no verdict to give. */
export function startCheck(given: Given, signal: AbortSignal, say: (status: string) => void): void {
  const worker = new Worker(WORKER_URL);
  const send = (request: Request) => worker.postMessage(request);
  const saving = new Map<number, Preview>();
  signal.addEventListener("abort", () => {
    worker.terminate();
    work.hidden = true;
    result.replaceChildren();
  });

  function download(document: Preview, copy: Blob): void {
    const href = URL.createObjectURL(copy);
    signal.addEventListener("abort", () => URL.revokeObjectURL(href));
    element("a", { href, download: savedName(document) }).click();
  }

  function save(document: Preview): void {
    if (previewedBytes(document) === shownBytes(document)) {
      const copy = savedCopy(document, (take) => document.parts.forEach(take));
      download(document, copy);
    } else if (!saving.has(document.member)) {
      saving.set(document.member, document);
      send({ save: document.member });
    }
  }

  function show(verdict: Shown | Refusal): void {
    work.hidden = true;
    if (verdict.verdict !== "valid") worker.terminate();
    if (verdict.verdict !== "valid" && verdict.cause === "no-file") return say("Now add the sealed file.");
    say("");
    result.replaceChildren(
      ...(verdict.verdict === "valid"
        ? validReport(verdict, given, save, signal)
        : refusalReport(verdict, given)),
    );
    byId("verdict").focus();
  }

  const receive = ({ data }: MessageEvent<Reply>) => {
    if ("progress" in data) return showProgress(data.progress);
    if ("verdict" in data) return show(data.verdict);
    work.hidden = true;
    download(saving.get(data.member)!, data.saved);
    saving.delete(data.member);
  };
  const fail = ({ message }: ErrorEvent) => {
    const detail = message || "the browser did not start the verifier";
    show({ verdict: "unchecked", cause: "failed", detail, claim: null, fileIdentity: null });
  };
  worker.addEventListener("message", receive, { signal });
  worker.addEventListener("error", fail, { signal });
  say("Checking…");
  showProgress({ stage: "starting", done: 0, total: 1, unit: "steps" });
  send({ check: given, wasm: byId("wasm").textContent });
}
