/** The Solidity compiler, standing in for Foundry or Hardhat. */

import { Interface, type InterfaceAbi } from "ethers";
import { readFileSync } from "node:fs";
import solc from "solc";

export interface Contract {
  abi: Interface;
  bytecode: string;
}

interface SolcOutput {
  errors?: { severity: string; formattedMessage: string }[];
  contracts: Record<string, Record<string, { abi: InterfaceAbi; evm: { bytecode: { object: string } } }>>;
}

const readPackageFile = (path: string) => readFileSync(new URL(import.meta.resolve(path)), "utf8");

/** Compiles sources, given by file name, and treats a warning as an error. */
export function compileSolidity(
  sources: Record<string, string>,
  settings: object = {},
): Record<string, Contract> {
  const input = {
    language: "Solidity",
    sources: Object.fromEntries(Object.entries(sources).map(([name, content]) => [name, { content }])),
    settings: {
      evmVersion: "cancun",
      optimizer: { enabled: true },
      outputSelection: { "*": { "*": ["abi", "evm.bytecode.object"] } },
      ...settings,
    },
  };
  const compile = solc.compile as (input: string, callbacks: object) => string;
  const callbacks = { import: (path: string) => ({ contents: readPackageFile(path) }) };
  const output = JSON.parse(compile(JSON.stringify(input), callbacks)) as SolcOutput;
  if (output.errors?.length) throw new Error(output.errors.map((error) => error.formattedMessage).join("\n"));
  const contracts = Object.values(output.contracts).flatMap((file) => Object.entries(file));
  return Object.fromEntries(
    contracts.map(([name, { abi, evm }]) => [
      name,
      { abi: new Interface(abi), bytecode: `0x${evm.bytecode.object}` },
    ]),
  );
}

/** Files of keyproof's, by name. */
export function contractSources(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, readPackageFile(`keyproof/contracts/${name}`)]));
}

export function bountySources(): Record<string, string> {
  return contractSources("KeyBounty.sol", "IGroth16Verifier.sol");
}
