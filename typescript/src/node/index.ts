/**
 * What needs Node: compiling circuits, test setups, and writing circom and Solidity.
 *
 * @packageDocumentation
 */

export { circuitSource, lowmcSource } from "./circom-source.ts";
export { compile, type CompileOptions, type CompileResult } from "./compile.ts";
export { type InsecureKeys, insecureSetup } from "./insecure-setup.ts";
export { namedSolidityVerifier, solidityVerifier } from "./solidity.ts";
