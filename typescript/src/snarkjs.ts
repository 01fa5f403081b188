import type * as Snarkjs from "snarkjs";
import { KeyproofError } from "./errors.ts";

/** snarkjs keeps each curve, with its pool of workers, in one of these globals. */
const POOLS = ["curve_bn128", "curve_bls12381"] as const;
const pools = globalThis as Partial<Record<(typeof POOLS)[number], { terminate(): Promise<void> } | null>>;

let queue: Promise<unknown> = Promise.resolve();

export async function importSnarkjs(): Promise<typeof Snarkjs> {
  try {
    return await import("snarkjs");
  } catch (cause) {
    throw new KeyproofError("this needs snarkjs: run `npm install snarkjs`", { cause });
  }
}

/**
 * Runs `work`, then ends the workers that it started, which would keep Node alive. Workers that
 * were there before are the caller's. Calls queue, so that one does not end another's workers.
 * `signal` takes a call out of the queue; once it runs, stopping is up to `work`.
 */
export function withWorkers<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const leaveQueue = () => reject(signal?.reason as Error);
    signal?.addEventListener("abort", leaveQueue, { once: true });
    const run = async () => {
      signal?.removeEventListener("abort", leaveQueue);
      signal?.throwIfAborted();
      const absent = POOLS.filter((name) => !pools[name]);
      try {
        return await work();
      } finally {
        for (const name of absent) await pools[name]?.terminate();
      }
    };
    queue = queue.then(run).then(resolve, reject);
  });
}
