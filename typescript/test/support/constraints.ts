/** Evaluates compiled circuits, on honest witnesses and on forged ones. */

import { invert } from "@noble/curves/abstract/modular.js";
import { bytesToNumberLE } from "@noble/curves/utils.js";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as snarkjs from "snarkjs";
import { mod } from "../../src/field.ts";
import type { CircuitInput, Curve } from "../../src/index.ts";
import { range } from "../../src/integers.ts";
import type { CompileResult } from "../../src/node/index.ts";
import { type LinearCombination, type R1cs, readR1cs } from "../../src/node/r1cs.ts";
import { decimalInput } from "../../src/signals.ts";

type Constraint = R1cs["constraints"][number];
type Witness = readonly (bigint | undefined)[];

/** The values in a `.wtns` file, which end it. */
export function witnessValues(file: Uint8Array): bigint[] {
  const start = 76;
  return range((file.length - start) / 32).map((wire) =>
    bytesToNumberLE(file.subarray(start + 32 * wire).subarray(0, 32)),
  );
}

export class System {
  readonly r1cs: R1cs;
  private usersByWire?: Constraint[][];

  constructor(
    readonly compiled: CompileResult,
    private readonly curve: Curve,
  ) {
    this.r1cs = readR1cs(readFileSync(compiled.r1cs));
  }

  /** The constraints on each wire. Short ones come first, since most forgeries fail on one. */
  private get users(): Constraint[][] {
    if (this.usersByWire) return this.usersByWire;
    const users = range(this.r1cs.wires).map((): Constraint[] => []);
    const length = ([a, b, c]: Constraint) => a.length + b.length + c.length;
    for (const constraint of this.r1cs.constraints.toSorted((left, right) => length(left) - length(right))) {
      for (const wire of wiresOf(constraint)) users[wire].push(constraint);
    }
    return (this.usersByWire = users);
  }

  /** The honest generator's witness, which must satisfy every constraint. */
  async witness(input: CircuitInput): Promise<bigint[]> {
    const file = { type: "mem", data: new Uint8Array() };
    await snarkjs.wtns.calculate(decimalInput(input, this.curve), this.compiled.wasm, file);
    const witness = witnessValues(file.data);
    assert.equal(witness.length, this.r1cs.wires);
    assert(this.satisfied(witness));
    return witness;
  }

  /** The outputs and public inputs of the honest witness. */
  async publicSignals(input: CircuitInput): Promise<bigint[]> {
    return (await this.witness(input)).slice(1, 1 + this.r1cs.publicSignals);
  }

  satisfied(witness: Witness, constraints = this.r1cs.constraints): boolean {
    return constraints.every((constraint) => this.residue(constraint, witness) === 0n);
  }

  /** The wires that can be changed alone with no constraint failing. */
  freeWires(honest: bigint[]): number[] {
    const witness = [...honest];
    return range(witness.length).filter((wire) => {
      witness[wire] = honest[wire] === 1n ? 0n : honest[wire] + 1n;
      const free = wire > 0 && this.satisfied(witness, this.users[wire]);
      witness[wire] = honest[wire];
      return free;
    });
  }

  /** Whether constraints on this wire alone refuse `value`, whatever the other wires hold. */
  refuses(wire: number, value: bigint): boolean {
    const witness = [1n];
    witness[wire] = value;
    return !this.satisfied(
      witness,
      this.users[wire].filter((constraint) => wiresOf(constraint).length === 1),
    );
  }

  /** Plays a forger who sets wires 1, 2, ... to `chosen` and solves for the rest, one constraint at a time. */
  accepts(chosen: (bigint | number)[]): boolean {
    const { modulus, wires, constraints } = this.r1cs;
    const witness: (bigint | undefined)[] = [1n, ...chosen.map(BigInt)];
    for (let solved = witness.length; solved < wires; solved++) {
      const open = (constraint: Constraint) =>
        wiresOf(constraint).filter((wire) => witness[wire] === undefined);
      const linear = constraints.find((constraint) => {
        const [a, b] = constraint.map((terms) => terms.some(({ wire }) => witness[wire] === undefined));
        return (
          open(constraint).length === 1 && !(a && b) && this.slope(constraint, witness, open(constraint)[0])
        );
      });
      assert(linear, "no constraint determines the next wire");
      const [wire] = open(linear);
      const slope = this.slope(linear, witness, wire);
      witness[wire] = mod(-this.residue(linear, witness) * invert(slope, modulus), modulus);
    }
    return this.satisfied(witness);
  }

  private slope(constraint: Constraint, witness: Witness, wire: number): bigint {
    const raised = Object.assign([...witness], { [wire]: 1n });
    return mod(this.residue(constraint, raised) - this.residue(constraint, witness), this.r1cs.modulus);
  }

  private residue([a, b, c]: Constraint, witness: Witness): bigint {
    const value = (terms: LinearCombination) =>
      terms.reduce((sum, { wire, coefficient }) => sum + coefficient * (witness[wire] ?? 0n), 0n);
    return mod(value(a) * value(b) - value(c), this.r1cs.modulus);
  }
}

function wiresOf(constraint: Constraint): number[] {
  return [...new Set(constraint.flat().map(({ wire }) => wire))].filter((wire) => wire > 0);
}
