/** Node's `fs`, fetched in a way that leaves bundlers nothing to resolve. No exported type may lead here. */
export function nodeFiles() {
  return globalThis.process?.getBuiltinModule?.("node:fs");
}
