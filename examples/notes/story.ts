import type { Prover } from "keyproof";
import { newSpendingKey, noteWallet } from "keyproof/notes";
import { ALICE, BOB, type Pool, RELAYER } from "./pool.ts";

/** Alice, Bob and Carol pay each other. Returns their keys, and the calldata that was sent. */
export async function threeParties(pool: Pool, prover: Prover, say: (line: string) => void) {
  const keys = [newSpendingKey(), newSpendingKey(), newSpendingKey()];
  const [alice, bob, carol] = keys.map((key) => noteWallet(key, pool));
  const calls: string[] = [];

  async function send(from: string, data: string, what: string): Promise<void> {
    const { gas } = await pool.send(from, data);
    calls.push(data);
    for (const wallet of [alice, bob, carol]) wallet.sync(pool.logs);
    say(`${what} (${gas.toLocaleString("en")} gas).`);
    say(`  In notes, Alice has ${alice.balance()}, Bob ${bob.balance()} and Carol ${carol.balance()}.`);
  }

  const deposit = await alice.transact(prover, { deposit: 100, pay: { to: bob.address, amount: 10 } });
  await send(ALICE, deposit, "Alice deposits 100, of which 10 are for Bob");

  const payment = await alice.transact(prover, { pay: { to: bob.address, amount: 50 } });
  await send(RELAYER, payment, "Alice pays Bob 50 more");

  const withdrawal = await bob.transact(prover, {
    pay: { to: carol.address, amount: 25 },
    withdraw: { to: BOB, amount: 30 },
    fee: { to: RELAYER, amount: 1 },
  });
  await send(RELAYER, withdrawal, "Bob pays Carol 25, withdraws 30 and gives the relayer 1");

  const accountant = noteWallet(carol.viewingKey(), pool);
  accountant.sync(pool.logs);
  say(`With her viewing key, Carol's accountant sees ${accountant.balance()}.`);
  say(
    `Everyone sees that the pool holds ${await pool.tokens(pool.contract)}, and Bob's account ${await pool.tokens(BOB)}.`,
  );
  return { keys, calls };
}
