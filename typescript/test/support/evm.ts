import type { Hardfork } from "@ethereumjs/common";
import { Chain } from "../../../examples/dapp/chain.ts";
import { compileSolidity } from "../../../examples/dapp/solidity.ts";
import { encodeWord } from "../../src/points.ts";

const CALLER = `0x${"11".repeat(20)}`;
export const TRUE = `0x${encodeWord(1)}`;
export const FALSE = `0x${encodeWord(0)}`;

/** A verifier contract, alone on a new chain. */
export async function deployed(source: string, settings?: object, hardfork?: Hardfork) {
  const contract = compileSolidity({ "Verifier.sol": source }, settings).Groth16Verifier;
  const chain = await Chain.start(1, hardfork);
  const to = await chain.deploy(CALLER, contract);
  return { abi: contract.abi, call: (data: string) => chain.send({ from: CALLER, to, data }) };
}
