/**
 * Wallets for `PrivateNotes.sol`, and the recipient's side of `KeyproofEncryptTo`, for Node and for
 * browsers. It needs `npm install @zk-kit/imt`. See docs/private-notes.md.
 *
 * @packageDocumentation
 */

export { envelopePublicKey, openEnvelope } from "./envelope.ts";
export { newSpendingKey } from "./keys.ts";
export type { EventLog } from "./pool.ts";
export {
  type Note,
  type NotePool,
  type NoteWallet,
  noteWallet,
  type Payment,
  type TransferRequest,
} from "./wallet.ts";
