import { cipherNamed, circuitOf } from "keyproof";
import { randomBytes } from "node:crypto";
import type { AddressInfo } from "node:net";
import { fundBounty } from "./bounty.ts";
import { buildSite } from "./build.ts";
import { serve } from "./server.ts";

export interface Demo {
  url: string;
  /** The throwaway key that wins the bounty, in hex. */
  key: string;
  stop(): void;
}

/** Builds the site in `site`, funds a bounty on a new AES key, and serves the page that claims it. */
export async function startDemo(site: string, port: number, report: (step: string) => void): Promise<Demo> {
  const cipher = cipherNamed("aes-128");
  const [key, plaintext] = [randomBytes(16).toString("hex"), randomBytes(16).toString("hex")];
  const ciphertext = cipher.encrypt(key, plaintext).toString(16).padStart(32, "0");
  const statement = { kind: "block", cipher, plaintext, ciphertext } as const;

  const verifyingKey = await buildSite(circuitOf(statement), site, report);
  report("Deploying the verifier and the bounty");
  const server = await serve(site, await fundBounty(statement, verifyingKey), port);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    key,
    stop: () => server.close().closeAllConnections(),
  };
}
