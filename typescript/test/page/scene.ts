/** Sealed files and proofs for the page's tests, made by the command as a holder would make them. */

import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { Sandbox } from "../support/sandbox.ts";

export const CHALLENGE = "asked on Monday";

export const MEMO =
  "To the board:\r\nJane Roe warned us in March. Café receipts attached.\r\nJane Roe has left.\r\n";

export class Scene extends Sandbox {
  /** Of `papers.sealed`, which holds these files under `papers/`. */
  readonly identity: string;

  constructor(files: Record<string, string | Uint8Array>) {
    super(Sandbox.release());
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(`papers/${name}`)), { recursive: true });
      this.write(`papers/${name}`, content);
    }
    this.ok("keyproof keygen --cipher aes-256 -o my.key");
    const sealed = this.ok("keyproof seal papers --key my.key -o papers.sealed --json");
    this.identity = (JSON.parse(sealed) as { identity: string }).identity;
  }

  /** `command` is such as "disclose papers.sealed papers". Returns the proof's path. */
  prove(proof: string, command: string): string {
    this.ok(`keyproof ${command} --key my.key --challenge '${CHALLENGE}' -o ${proof}`);
    return this.path(proof);
  }

  /** Writes a changed copy of a file, and returns its path. */
  altered(from: string, to: string, change: (bytes: Buffer) => Uint8Array): string {
    this.write(to, change(this.read(from)));
    return this.path(to);
  }
}

export const flipped =
  (at: number, mask = 1) =>
  (bytes: Uint8Array) =>
    bytes.with(at, bytes.at(at)! ^ mask);
