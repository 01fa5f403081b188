import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import type { ClaimRequest } from "./api.ts";
import type { Bounty } from "./bounty.ts";

const FILES = new Map([
  ["/", ["index.html", "text/html; charset=utf-8"]],
  ["/style.css", ["style.css", "text/css"]],
  ["/app.js", ["app.js", "text/javascript"]],
  ["/bounty.wasm", ["bounty.wasm", "application/wasm"]],
  ["/bounty.zkey", ["bounty.zkey", "application/octet-stream"]],
]);

// The page holds a key, so it may talk to this server alone. snarkjs needs WebAssembly and workers.
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob: data:; img-src data:; form-action 'none'";
const LARGEST_CLAIM = 4096;

type Reply = [status: number, type: string, body: string | Buffer];

const jsonReply = (value: unknown, status = 200): Reply => [
  status,
  "application/json",
  JSON.stringify(value),
];

async function answer(request: IncomingMessage, site: string, bounty: Bounty): Promise<Reply> {
  const path = request.url?.split("?")[0] ?? "";
  if (request.method === "POST" && path === "/claim") {
    try {
      if (!(Number(request.headers["content-length"]) <= LARGEST_CLAIM)) throw new RangeError("too long");
      return jsonReply(await bounty.relay(((await json(request)) as ClaimRequest).calldata));
    } catch {
      return jsonReply({ paid: false, reason: "this is not the calldata of a claim" }, 400);
    }
  }
  if (path === "/bounty") return jsonReply(await bounty.state());
  const [name, type] = FILES.get(path) ?? [];
  return name ? [200, type, await readFile(join(site, name))] : [404, "text/plain", "Not found"];
}

/** Serves the page and relays claims, to this computer only. Port 0 takes any free port. */
export async function serve(site: string, bounty: Bounty, port: number): Promise<Server> {
  const server = createServer((request, response) => {
    void answer(request, site, bounty)
      .catch((): Reply => [500, "text/plain", "The built site is missing a file"])
      .then(([status, type, body]) => {
        response.writeHead(status, {
          "Content-Type": type,
          "Content-Security-Policy": POLICY,
          "Cache-Control": "no-store",
        });
        response.end(body);
      });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server;
}
