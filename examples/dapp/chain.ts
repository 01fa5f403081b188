/** An in-process EVM, standing in for a real chain. */

import { createCustomCommon, Hardfork, Mainnet } from "@ethereumjs/common";
import { createEVM, type EVM, type EVMRunCallOpts } from "@ethereumjs/evm";
import {
  bytesToHex,
  createAccount,
  createAddressFromString,
  createZeroAddress,
  hexToBytes,
} from "@ethereumjs/util";
import type { Contract } from "./solidity.ts";

export interface Receipt {
  succeeded: boolean;
  output: string;
  /** Gas spent in the call, without the transaction's own cost and its calldata's. */
  gas: number;
  created?: string;
  logs: { address: string; topics: string[]; data: string }[];
}

export interface Transaction {
  from: string;
  to?: string;
  data: string;
  value?: bigint;
}

const PRECOMPILES = 0x11;
const GAS_LIMIT = 16_000_000n;

export class Chain {
  timestamp = BigInt(Math.floor(Date.now() / 1000));

  private constructor(
    readonly id: number,
    private readonly evm: EVM,
  ) {}

  static async start(id = 31337, hardfork: Hardfork = Hardfork.Prague): Promise<Chain> {
    return new Chain(
      id,
      await createEVM({ common: createCustomCommon({ chainId: id }, Mainnet, { hardfork }) }),
    );
  }

  async fund(address: string, balance: bigint): Promise<void> {
    await this.evm.stateManager.putAccount(createAddressFromString(address), createAccount({ balance }));
  }

  async balance(address: string): Promise<bigint> {
    return (await this.evm.stateManager.getAccount(createAddressFromString(address)))?.balance ?? 0n;
  }

  /** Runs one transaction. As on a real chain, only its two ends and the precompiles start warm. */
  async send({ from, to, data, value }: Transaction): Promise<Receipt> {
    await this.evm.journal.cleanup();
    this.evm.stateManager.originalStorageCache.clear();
    for (let index = 1; index <= PRECOMPILES; index++) {
      this.evm.journal.addAlwaysWarmAddress(index.toString(16).padStart(40, "0"));
    }
    for (const address of to ? [from, to] : [from])
      this.evm.journal.addAlwaysWarmAddress(address.toLowerCase());
    const { execResult, createdAddress } = await this.evm.runCall({
      caller: createAddressFromString(from),
      to: to ? createAddressFromString(to) : undefined,
      data: hexToBytes(data as `0x${string}`),
      value,
      gasLimit: GAS_LIMIT,
      block: this.block(),
    });
    return {
      succeeded: !execResult.exceptionError,
      output: bytesToHex(execResult.returnValue),
      gas: Number(execResult.executionGasUsed),
      created: createdAddress?.toString(),
      logs: (execResult.logs ?? []).map(([address, topics, data]) => ({
        address: bytesToHex(address),
        topics: topics.map(bytesToHex),
        data: bytesToHex(data),
      })),
    };
  }

  /** Returns the new contract's address. */
  async deploy(from: string, contract: Contract, args: unknown[] = [], value = 0n): Promise<string> {
    const receipt = await this.send({
      from,
      value,
      data: contract.bytecode + contract.abi.encodeDeploy(args).slice(2),
    });
    if (!receipt.succeeded || !receipt.created)
      throw new Error(`deployment failed: ${failure(contract, receipt)}`);
    return receipt.created;
  }

  private block(): EVMRunCallOpts["block"] {
    const header = {
      number: 1n,
      timestamp: this.timestamp,
      gasLimit: GAS_LIMIT,
      coinbase: createZeroAddress(),
      difficulty: 0n,
      prevRandao: new Uint8Array(32),
      getBlobGasPrice: () => undefined,
    };
    return { header };
  }
}

/** The name of the error that a contract reverted with. */
export function failure(contract: Contract, { output }: Receipt): string {
  return (output.length >= 10 && contract.abi.parseError(output)?.name) || "no reason given";
}
