/** A pool and its token on the in-process chain. */

import type { VerifyingKey } from "keyproof";
import { solidityVerifier } from "keyproof/node";
import type { EventLog } from "keyproof/notes";
import { readFileSync } from "node:fs";
import { type Chain, failure, type Receipt } from "../dapp/chain.ts";
import { type Contract, contractSources } from "../dapp/solidity.ts";

/** Ethereum accounts. Alice deploys everything, and starts with all the tokens. */
export const [ALICE, BOB, RELAYER] = ["a1", "b0", "e1"].map((byte) => `0x${byte.repeat(20)}`);

export function poolSources(verifyingKey: VerifyingKey): Record<string, string> {
  return {
    ...contractSources("PrivateNotes.sol", "IGroth16Verifier.sol"),
    "Groth16Verifier.sol": solidityVerifier(verifyingKey),
    "DemoToken.sol": readFileSync(new URL("DemoToken.sol", import.meta.url), "utf8"),
  };
}

export async function deployPool(
  chain: Chain,
  { Groth16Verifier, DemoToken, PrivateNotes }: Record<string, Contract>,
) {
  const verifier = await chain.deploy(ALICE, Groth16Verifier);
  const token = await chain.deploy(ALICE, DemoToken);
  const contract = await chain.deploy(ALICE, PrivateNotes, [verifier, token]);
  const callToken = (name: string, ...args: unknown[]) =>
    chain.send({ from: ALICE, to: token, data: DemoToken.abi.encodeFunctionData(name, args) });
  await callToken("approve", contract, 1000);

  const logs: EventLog[] = [];
  return {
    contract,
    chainId: chain.id,
    verifier,
    token,
    logs,
    callToken,
    tokens: async (account: string) => BigInt((await callToken("balanceOf", account)).output),
    /** Throws the name of the contract's error, if it reverts. */
    async send(from: string, data: string): Promise<Receipt> {
      const receipt = await chain.send({ from, to: contract, data });
      if (!receipt.succeeded) throw new Error(failure(PrivateNotes, receipt));
      logs.push(...receipt.logs);
      return receipt;
    },
  };
}

export type Pool = Awaited<ReturnType<typeof deployPool>>;
