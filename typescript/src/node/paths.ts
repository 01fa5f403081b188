import { fileURLToPath } from "node:url";

/** A file or folder of this package, wherever it is installed. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(relative, import.meta.resolve("keyproof/package.json")));
}
