/** The calls and events of contracts/PrivateNotes.sol. */

import { bytesToNumberBE } from "@noble/curves/utils.js";
import { keccak_256 } from "@noble/hashes/sha3.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { addressBytes } from "../address.ts";
import { encodeProof, selector } from "../calldata.ts";
import { KeyproofError } from "../errors.ts";
import type { Hex } from "../integers.ts";
import { encodeWord } from "../points.ts";
import type { ProveResult } from "../prove.ts";

/** An event, as `eth_getLogs`, ethers and viem give it. */
export interface EventLog {
  /** The contract that emitted it. */
  address: string;
  /** Its topics, in hex. */
  topics: readonly string[];
  /** Its data, in hex. */
  data: string;
  /** Set when a reorganisation dropped it. */
  removed?: boolean;
}

export interface MadeNote {
  index: number;
  commitment: bigint;
  envelope: bigint[];
}

/** The fields of `Terms`, in order. */
export type Terms = [recipient: bigint, withdrawal: bigint, relayer: bigint, fee: bigint, exit: bigint];

const TRANSFER = "(uint256[2],uint256[2],uint256[5][2],uint256,(address,uint128,address,uint128,bool))";
/** The public signals up to the root are the fields of `Transfer` before its terms. */
const TRANSFER_SIGNALS = 15;

export const addressWord = (address: string, name: string) => bytesToNumberBE(addressBytes(address, name));

/** The data of each of the contract's logs of one event, as words. */
function eventWords(
  contract: bigint,
  logs: readonly EventLog[],
  signature: string,
  count: number,
): bigint[][] {
  const topic = `0x${bytesToHex(keccak_256(utf8ToBytes(signature)))}`;
  return logs
    .filter(({ address, topics }) => topics[0]?.toLowerCase() === topic && BigInt(address) === contract)
    .map(({ data, removed }) => {
      if (removed) throw new KeyproofError("a reorganisation removed a log: open the wallet anew");
      if (!new RegExp(`^0x[\\da-f]{${64 * count}}$`, "i").test(data)) {
        throw new KeyproofError(`a log of ${signature} must have ${count} words of data`);
      }
      return data.match(/[\da-f]{64}/gi)!.map((word) => BigInt(`0x${word}`));
    });
}

export function readEvents(
  contract: bigint,
  logs: readonly EventLog[],
): { made: MadeNote[]; spent: bigint[] } {
  const made = eventWords(contract, logs, "NoteMade(uint256,uint256,uint256[5])", 7);
  return {
    made: made.map(([index, commitment, ...envelope]) => ({ index: Number(index), commitment, envelope })),
    spent: eventWords(contract, logs, "NoteSpent(uint256)", 1).flat(),
  };
}

export function transferContext(chainId: bigint, contract: bigint, terms: Terms): bigint {
  return (
    bytesToNumberBE(keccak_256(hexToBytes([chainId, contract, ...terms].map(encodeWord).join("")))) >> 8n
  );
}

export function transferCalldata(deposit: bigint, terms: Terms, { proof, publicSignals }: ProveResult): Hex {
  const signature = deposit ? `deposit(uint128,${TRANSFER},bytes)` : `transact(${TRANSFER},bytes)`;
  const head = [...(deposit ? [deposit] : []), ...publicSignals.slice(0, TRANSFER_SIGNALS), ...terms];
  const bytes = encodeProof(proof).slice(2);
  const words = [...head, 32 * (head.length + 1), bytes.length / 2];
  return `0x${selector(signature)}${words.map(encodeWord).join("")}${bytes}`;
}
