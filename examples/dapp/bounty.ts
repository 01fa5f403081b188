import { type BlockStatement, bountyTerms, type VerifyingKey } from "keyproof";
import { solidityVerifier } from "keyproof/node";
import type { BountyState, ClaimResult } from "./api.ts";
import { Chain, failure } from "./chain.ts";
import { bountySources, compileSolidity } from "./solidity.ts";

const FUNDER = `0x${"f0".repeat(20)}`;
const RELAYER = `0x${"e1".repeat(20)}`;
const REWARD = 10n ** 18n;
const WEEK = 7n * 86_400n;

export interface Bounty {
  state(): Promise<BountyState>;
  relay(calldata: string): Promise<ClaimResult>;
}

/** Plays the funder: starts a chain, deploys the verifier, and locks one ether against the statement. */
export async function fundBounty(
  statement: BlockStatement & { plaintext: string; ciphertext: string },
  verifyingKey: VerifyingKey,
): Promise<Bounty> {
  const { Groth16Verifier, KeyBounty } = compileSolidity({
    ...bountySources(),
    "Groth16Verifier.sol": solidityVerifier(verifyingKey),
  });
  const chain = await Chain.start();
  await chain.fund(FUNDER, REWARD);
  const verifier = await chain.deploy(FUNDER, Groth16Verifier);
  const { statementDigest, pinnedSignals } = bountyTerms(statement);
  const deadline = chain.timestamp + WEEK;
  const contract = await chain.deploy(
    FUNDER,
    KeyBounty,
    [verifier, statementDigest, pinnedSignals, deadline],
    REWARD,
  );

  async function relay(data: string): Promise<ClaimResult> {
    const [recipient] = KeyBounty.abi.decodeFunctionData("claim", data) as unknown as [string];
    const receipt = await chain.send({ from: RELAYER, to: contract, data });
    if (!receipt.succeeded) return { paid: false, reason: failure(KeyBounty, receipt) };
    return { paid: true, gas: receipt.gas, recipientBalance: String(await chain.balance(recipient)) };
  }

  // The EVM runs one transaction at a time.
  let previous: Promise<unknown> = Promise.resolve();
  return {
    state: async () => ({
      cipher: statement.cipher.name,
      plaintext: statement.plaintext,
      ciphertext: statement.ciphertext,
      contract,
      chainId: chain.id,
      reward: String(await chain.balance(contract)),
      deadline: Number(deadline),
    }),
    relay(data) {
      const result = previous.then(() => relay(data));
      previous = result.catch(() => undefined);
      return result;
    },
  };
}
