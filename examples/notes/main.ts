import { loadProver } from "keyproof";
import { compile, insecureSetup } from "keyproof/node";
import { fileURLToPath } from "node:url";
import { Chain } from "../dapp/chain.ts";
import { compileSolidity } from "../dapp/solidity.ts";
import { deployPool, poolSources } from "./pool.ts";
import { threeParties } from "./story.ts";

console.error("Compiling the circuit...");
const circuit = fileURLToPath(import.meta.resolve("keyproof/circuits/private-notes.circom"));
const { r1cs, wasm } = await compile(circuit, { curve: "bn254", outputFolder: "build/notes" });

console.error("Making an INSECURE setup, fit for this demonstration only...");
const { zkey, verifyingKey } = await insecureSetup(r1cs);

const pool = await deployPool(await Chain.start(), compileSolidity(poolSources(verifyingKey)));
await threeParties(pool, await loadProver({ curve: "bn254", wasm, zkey }), console.log);
