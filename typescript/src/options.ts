import { KeyproofError, quoted } from "./errors.ts";

/** Refuses a bare value or a misspelt name, either of which would leave a default in force in silence. */
export function checkedOptions<Options extends object>(
  options: Options,
  ...known: (keyof Options)[]
): Options {
  const names = known.join(", ");
  if (typeof options !== "object" || options === null) {
    throw new KeyproofError(`the options must be an object, such as { ${names} }`);
  }
  const stray = Object.keys(options).find((name) => !known.includes(name as keyof Options));
  if (stray !== undefined) throw new KeyproofError(`unknown option ${quoted(stray)}: use ${names}`);
  return options;
}
