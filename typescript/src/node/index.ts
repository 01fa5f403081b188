/** What needs Node: compiling circuits, and writing circom and Solidity. */

export { circuitSource, lowmcSource } from "./circom-source.ts";
export { compile, type Compiled, type CompileOptions } from "./compile.ts";
export { insecureSetup } from "./insecure-setup.ts";
export { solidityVerifier } from "./solidity.ts";
