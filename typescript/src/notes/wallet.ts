import { IMT } from "@zk-kit/imt";
import { randomSalt } from "../encryption.ts";
import { KeyproofError } from "../errors.ts";
import { type Hex, type Integer, range, toUnsigned } from "../integers.ts";
import { checkedOptions } from "../options.ts";
import type { ProveOptions, Prover } from "../prove.ts";
import { compress, envelopePublicKey, openEnvelope } from "./envelope.ts";
import { encode, readNoteAddress, readWalletKey } from "./keys.ts";
import {
  addressWord,
  type EventLog,
  type MadeNote,
  readEvents,
  type Terms,
  transferCalldata,
  transferContext,
} from "./pool.ts";

/** Which `PrivateNotes` contract a wallet follows. */
export interface NotePool {
  /** Its address. */
  contract: string;
  /** The chain's EIP-155 number. */
  chainId: Integer;
}

/** An amount for someone. */
export interface Payment {
  /** A note address for `pay`, and otherwise an Ethereum address. */
  to: string;
  /** In the token's smallest unit, and below 2^128. */
  amount: Integer;
}

/** What one transaction does. What is left over returns to the wallet, so `{}` merges its two largest notes. */
export interface TransferRequest {
  /** Tokens to take from the account that sends the transaction, which must have approved them. */
  deposit?: Integer;
  /** A private payment. */
  pay?: Payment;
  /** A public payment out of the pool. */
  withdraw?: Payment;
  /** A public payment to the relayer who sends the transaction. */
  fee?: Payment;
  /** Make no notes, as a full tree demands. `withdraw` and `fee` must then use up the two largest. */
  exit?: boolean;
}

/** An unspent note. */
export interface Note {
  /** Its place in the tree. */
  index: number;
  /** What it is worth. */
  amount: bigint;
}

/** One key's notes in one pool. */
export interface NoteWallet {
  /** What others pay to. */
  readonly address: string;
  /** A key that sees this wallet's notes, and when they are spent, but cannot spend them. */
  viewingKey(): string;
  /**
   * Takes in the pool's logs, all since its deployment or since the last call. Repeats and other
   * contracts' logs do no harm. Give only finalised logs from a node that you trust: the wallet
   * cannot see that a block was dropped, or that a log was made up.
   *
   * @throws KeyproofError if a note was skipped or has changed, or a log is marked as removed.
   */
  sync(logs: readonly EventLog[]): void;
  /** The unspent notes, largest first. */
  notes(): Note[];
  /** Their sum. */
  balance(): bigint;
  /**
   * Proves a transfer with the files of circuits/private-notes.circom, and returns the calldata to
   * send to the pool. Sync once it is mined, or the next transfer will spend the same notes.
   * Calldata never expires, so retry with the same bytes: a second proof could pay twice.
   */
  transact(prover: Prover, request: TransferRequest, options?: ProveOptions): Promise<Hex>;
}

interface OwnNote extends Note {
  blinding: bigint;
  nullifier: bigint;
}

const DEPTH = 20;
const AMOUNT_BITS = 128;

const total = (notes: readonly Note[]) => notes.reduce((sum, { amount }) => sum + amount, 0n);

function amountOf(payment: Payment | undefined, name: string): bigint {
  return payment === undefined ? 0n : toUnsigned(payment?.amount, AMOUNT_BITS, `${name}.amount`);
}

function publicPayment(payment: Payment | undefined, name: string): [to: bigint, amount: bigint] {
  const amount = amountOf(payment, name);
  return [payment ? addressWord(payment.to, `${name}.to`) : 0n, amount];
}

/** The notes that follow `leaves`, in order. */
function newNotes(leaves: readonly bigint[], made: MadeNote[]): MadeNote[] {
  const fresh: MadeNote[] = [];
  for (const note of made.toSorted((left, right) => left.index - right.index)) {
    const next = leaves.length + fresh.length;
    if (note.index > next)
      throw new KeyproofError(`the logs skip note ${next}: fetch them from the pool's first block`);
    if (note.index === next) fresh.push(note);
    else if (note.commitment !== (leaves[note.index] ?? fresh[note.index - leaves.length].commitment)) {
      throw new KeyproofError(`note ${note.index} has changed, as in a reorganisation: open the wallet anew`);
    }
  }
  return fresh;
}

/** Opens a wallet with a spending key or a viewing key. It knows no notes until it is synced. */
export function noteWallet(key: string, pool: NotePool): NoteWallet {
  const { spendingKey, viewingKey } = readWalletKey(key);
  const contract = addressWord(pool.contract, "the contract");
  const chainId = toUnsigned(pool.chainId, 256, "the chain");
  const address = envelopePublicKey(viewingKey);
  const nullifierKey = compress(2n, viewingKey);

  const leaves: bigint[] = [];
  const owned: OwnNote[] = [];
  const nullifiers = new Set<bigint>();

  function open({ index, commitment, envelope }: MadeNote): OwnNote[] {
    const [amount, blinding] = openEnvelope(viewingKey, envelope) ?? [];
    if (!amount || compress(compress(address[0], amount), blinding) !== commitment) return [];
    return [
      { index, amount, blinding, nullifier: compress(compress(nullifierKey, commitment), BigInt(index)) },
    ];
  }

  const unspent = () =>
    owned
      .filter(({ nullifier }) => !nullifiers.has(nullifier))
      .sort((left, right) => Number(right.amount - left.amount));

  /** The circuit's inputs for spending these notes. A missing one is a fresh note of no value. */
  function spending(notes: OwnNote[]) {
    const tree = new IMT(([left, right]) => compress(BigInt(left), BigInt(right)), DEPTH, 0n, 2, [...leaves]);
    const pair = [notes.at(0), notes.at(1)];
    return {
      root: tree.root as bigint,
      spentAmounts: pair.map((note) => note?.amount ?? 0n),
      spentBlindings: pair.map((note) => note?.blinding ?? randomSalt()),
      spentIndices: pair.map((note) => note?.index ?? 0),
      spentSiblings: pair.map((note) =>
        note ? (tree.createProof(note.index).siblings as bigint[][]).flat() : range(DEPTH).map(() => 0n),
      ),
    };
  }

  return {
    address: encode("address", address),
    viewingKey: () => encode("viewing", [viewingKey]),
    notes: () => unspent().map(({ index, amount }) => ({ index, amount })),
    balance: () => total(unspent()),

    sync(logs) {
      const { made, spent } = readEvents(contract, logs);
      const fresh = newNotes(leaves, made);
      for (const note of fresh.flatMap(open)) owned.push(note);
      for (const { commitment } of fresh) leaves.push(commitment);
      for (const nullifier of spent) nullifiers.add(nullifier);
    },

    async transact(prover, request, options) {
      if (spendingKey === undefined) throw new KeyproofError("a viewing key cannot spend");
      const {
        pay,
        withdraw,
        fee,
        exit = false,
      } = checkedOptions(request, "deposit", "pay", "withdraw", "fee", "exit");
      if (typeof exit !== "boolean") throw new KeyproofError("exit must be true or false");
      const deposit = toUnsigned(request.deposit ?? 0, AMOUNT_BITS, "deposit");
      const paid = amountOf(pay, "pay");
      const payee = pay ? readNoteAddress(pay.to, "pay.to") : address;
      const terms: Terms = [
        ...publicPayment(withdraw, "withdraw"),
        ...publicPayment(fee, "fee"),
        BigInt(exit),
      ];
      const withdrawal = terms[1] + terms[3];

      // A deposit that covers its own payments leaves the wallet's notes free for another transfer.
      const notes = deposit > 0n && deposit >= paid + withdrawal ? [] : unspent().slice(0, 2);
      const change = total(notes) + deposit - paid - withdrawal;
      if (change < 0n) {
        throw new KeyproofError(
          total(unspent()) - total(notes) + change < 0n
            ? "the balance is too low"
            : "that needs more than two notes: merge some first, with an empty request",
        );
      }
      if (exit && paid + change > 0n) throw new KeyproofError("an exit would lose what it does not withdraw");

      const input = {
        ...spending(notes),
        deposit,
        withdrawal,
        context: transferContext(chainId, contract, terms),
        spendingKey,
        recipients: [payee, address],
        amounts: [paid, toUnsigned(change, AMOUNT_BITS, "the change")],
        blindings: [randomSalt(), randomSalt()],
        ephemerals: [randomSalt(), randomSalt()],
      };
      return transferCalldata(deposit, terms, await prover.prove(input, options));
    },
  };
}
