import { build } from "esbuild";
import type { Circuit, VerifyingKey } from "keyproof";
import { circuitSource, compile, insecureSetup } from "keyproof/node";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const page = (name: string) => fileURLToPath(new URL(`page/${name}`, import.meta.url));

/** Writes the page, the witness generator and the proving key to `site`. */
export async function buildSite(
  circuit: Circuit,
  site: string,
  report: (step: string) => void,
): Promise<VerifyingKey> {
  report(`Compiling the ${circuit.kind} circuit for ${circuit.cipher.name}`);
  const output = join(site, "circuit");
  const source = join(output, "bounty.circom");
  mkdirSync(output, { recursive: true });
  writeFileSync(source, circuitSource(circuit));
  const { r1cs, wasm } = await compile(source, { curve: "bn254", outputFolder: output });
  copyFileSync(wasm, join(site, "bounty.wasm"));

  report("Making an INSECURE setup, fit for this demonstration only");
  const { zkey, verifyingKey } = await insecureSetup(r1cs);
  writeFileSync(join(site, "bounty.zkey"), zkey);

  report("Bundling the page");
  for (const name of ["index.html", "style.css"]) copyFileSync(page(name), join(site, name));
  await build({
    entryPoints: [page("app.ts")],
    outfile: join(site, "app.js"),
    bundle: true,
    format: "esm",
    minify: true,
  });
  return verifyingKey;
}
