/** The memory of the browsers that this process has started. It needs Linux. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";

/** The memory, not shared with files, of each process that this one has started, in MB. */
function processes(pid = "self"): number[] {
  try {
    const tasks = readdirSync(`/proc/${pid}/task`);
    const children = tasks.flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
    );
    const [anonymous, shared] = ["RssAnon", "RssShmem"].map((field) =>
      Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0),
    );
    return [pid === "self" ? 0 : ((anonymous + shared) * 1024) / 1e6, ...children.flatMap(processes)];
  } catch {
    // It has just ended.
    return [];
  }
}

const memory = () => processes().reduce((sum, each) => sum + each, 0);

/** What `work` gives, and the most MB that it adds to all of those processes together. */
export async function withAddedMemory<Result>(work: () => Promise<Result>): Promise<[Result, number]> {
  const idle = memory();
  assert(idle > 0, "/proc shows no browser");
  let peak = idle;
  const sampler = setInterval(() => (peak = Math.max(peak, memory())), 100);
  return [await work().finally(() => clearInterval(sampler)), peak - idle];
}
