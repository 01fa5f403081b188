import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CIRCUIT_VERSION, type Curve } from "../../src/index.ts";
import { compile, type CompileOptions } from "../../src/node/compile.ts";
import { packagePath } from "../../src/node/paths.ts";
import { System } from "./constraints.ts";
import { checkPin } from "./pins.ts";
import { scratchFolder } from "./scratch.ts";

/** A circom file with all the templates, then `text`. */
export function withTemplates(text: string): string {
  return `pragma circom 2.1.5;\ninclude "keyproof/circuits/keyproof.circom";\n${text}`;
}

/** `pin` names a circuit whose constraints must not change. A statement's name is its first line. */
type Options = Partial<CompileOptions> & { pin?: string };

export async function compileSource(source: string, curve: Curve, options: Options = {}) {
  const { pin = /^\/\/ keyproof circuit, version \d+: (.*)/.exec(source)?.[1], ...rest } = options;
  const outputFolder = scratchFolder();
  const file = join(outputFolder, "main.circom");
  writeFileSync(file, source);
  const libraries = [packagePath("node_modules")];
  const compiled = await compile(file, { curve, outputFolder, libraries, ...rest });
  if (pin)
    checkPin(`version ${CIRCUIT_VERSION}, ${curve}, --O${rest.optimisation ?? 2}: ${pin}`, compiled.r1cs);
  return compiled;
}

/** Compiles a circuit, of which `--inspect` must have nothing to say. */
export async function inspected(source: string, curve: Curve, options: Options = {}) {
  const compiled = await compileSource(source, curve, { inspect: true, ...options });
  assert.doesNotMatch(compiled.log, /warning/i);
  return new System(compiled, curve);
}
