/** What this package throws for input that it refuses. A message never holds a key or a value. */
export class KeyproofError extends Error {
  override name = "KeyproofError";
}

/** Quotes a caller's text for a message: short, and with control characters escaped. */
export function quoted(text: unknown): string {
  return JSON.stringify(String(text).slice(0, 60)).replace(
    /[^\x20-\x7e]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
