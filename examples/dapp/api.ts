/** What the page and the server say to each other. No message has a place for the key. */

/** `GET /bounty`. Blocks are hex, and amounts are wei in decimal. */
export interface BountyState {
  cipher: string;
  plaintext: string;
  ciphertext: string;
  contract: string;
  chainId: number;
  reward: string;
  deadline: number;
}

/** `POST /claim`: a transaction for the server to relay to the bounty. */
export interface ClaimRequest {
  calldata: string;
}

export type ClaimResult =
  { paid: true; gas: number; recipientBalance: string } | { paid: false; reason: string };
