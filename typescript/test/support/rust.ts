import type { CompileResult } from "../../src/node/index.ts";
import { Sandbox } from "./sandbox.ts";

/** Where the Rust command line runs. */
export const rust = Sandbox.withTools();

/** `keyproof audit` must prove that the inputs determine the outputs. */
export function audit({ r1cs }: CompileResult): void {
  rust.ok(`keyproof audit '${r1cs}'`);
}

export function rustCount(statement: string): number {
  return (JSON.parse(rust.ok(`keyproof count ${statement} --json`)) as { constraints: number }).constraints;
}
