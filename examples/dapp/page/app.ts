import {
  bountyChallenge,
  cipherNamed,
  circuitInput,
  claimCalldata,
  type ProveProgress,
  prove,
} from "keyproof";
import type { BountyState, ClaimRequest, ClaimResult } from "../api.ts";

const STEPS: Record<ProveProgress["step"], string> = {
  witness: "Computing the witness…",
  polynomials: "Proving: polynomials…",
  points: "Proving: curve points…",
  done: "Sending the proof…",
};

const element = <Kind extends HTMLElement>(id: string) => document.getElementById(id) as Kind;
const keyField = element<HTMLInputElement>("key");
const button = element<HTMLButtonElement>("claim");
const progress = element<HTMLProgressElement>("progress");

const ether = (wei: string) => `${Number(wei) / 1e18} ETH`;

function say(text: string, outcome: "" | "paid" | "failed" = ""): void {
  Object.assign(element("status"), { textContent: text, className: outcome });
}

function fail(error: unknown): void {
  progress.hidden = true;
  say(`Not claimed: ${error instanceof Error ? error.message : String(error)}.`, "failed");
}

async function showBounty(): Promise<BountyState> {
  const bounty = (await (await fetch("bounty")).json()) as BountyState;
  for (const name of ["cipher", "plaintext", "ciphertext", "contract"] as const)
    element(name).textContent = bounty[name];
  element("reward").textContent = bounty.reward === "0" ? "Already claimed" : ether(bounty.reward);
  element("deadline").textContent = new Date(1000 * bounty.deadline).toLocaleString();
  button.disabled = bounty.reward === "0";
  return bounty;
}

async function claim({ cipher, plaintext, ciphertext, contract, chainId }: BountyState): Promise<void> {
  const recipient = element<HTMLInputElement>("recipient").value.trim();
  const input = circuitInput(
    { kind: "block", cipher: cipherNamed(cipher), plaintext, ciphertext },
    // After 0x any number would do, and a key with a digit missing would only be called wrong.
    keyField.value.replace(/^\s*0x/i, ""),
    bountyChallenge({ recipient, contract, chainId }),
  );
  keyField.value = "";

  say("Loading the prover…");
  Object.assign(progress, { hidden: false, value: 0 });
  const onProgress = ({ step, fraction }: ProveProgress) => {
    say(STEPS[step]);
    progress.value = fraction;
  };
  const { proof } = await prove({ curve: "bn254", wasm: "bounty.wasm", zkey: "bounty.zkey" }, input, {
    onProgress,
  });

  // With a wallet, this is `sendTransaction({ to: contract, data: calldata })`.
  const request: ClaimRequest = { calldata: claimCalldata(recipient, proof) };
  const response = await fetch("claim", { method: "POST", body: JSON.stringify(request) });
  const result = (await response.json()) as ClaimResult;
  if (!result.paid) throw new Error(`the contract answered ${result.reason}`);
  await showBounty();
  say(
    `Paid, for ${result.gas.toLocaleString("en")} gas. ${recipient} now holds ${ether(result.recipientBalance)}.`,
    "paid",
  );
}

showBounty().then((bounty) => {
  say("");
  element("form").addEventListener("submit", (event) => {
    event.preventDefault();
    button.disabled = true;
    say("");
    claim(bounty).catch((error: unknown) => {
      fail(error);
      button.disabled = false;
    });
  });
}, fail);
