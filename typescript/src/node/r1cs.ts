import { bytesToNumberLE } from "@noble/curves/utils.js";
import { KeyproofError } from "../errors.ts";
import { range } from "../integers.ts";

export type LinearCombination = { wire: number; coefficient: bigint }[];

/** Wire 0 is the constant 1, and the public signals follow it. Each constraint is a * b = c. */
export interface R1cs {
  modulus: bigint;
  wires: number;
  publicSignals: number;
  constraints: [a: LinearCombination, b: LinearCombination, c: LinearCombination][];
}

const HEADER_SECTION = 1;
const CONSTRAINT_SECTION = 2;

class Reader {
  private position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  take(length: number): Uint8Array {
    if (this.position + length > this.bytes.length) throw new KeyproofError("the .r1cs file is cut short");
    return this.bytes.subarray(this.position, (this.position += length));
  }

  integer(length = 4): number {
    return this.take(length).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  /** A count, then that many items. A false count runs into the end of the file before it fills memory. */
  list<Item>(read: () => Item, count = this.integer()): Item[] {
    const items: Item[] = [];
    while (items.length < count) items.push(read());
    return items;
  }
}

export function readR1cs(bytes: Uint8Array): R1cs {
  const file = new Reader(bytes);
  if (new TextDecoder().decode(file.take(4)) !== "r1cs" || file.integer() !== 1) {
    throw new KeyproofError("this is not an .r1cs file of version 1");
  }
  const sections = new Map(
    file.list(() => [file.integer(), new Reader(file.take(file.integer(8)))] as const),
  );
  const header = sections.get(HEADER_SECTION);
  const body = sections.get(CONSTRAINT_SECTION);
  if (!header || !body) throw new KeyproofError("the .r1cs file lacks its header or its constraints");

  const elementSize = header.integer();
  const modulus = bytesToNumberLE(header.take(elementSize));
  const [wires, outputs, publicInputs] = range(4).map(() => header.integer());
  const labelCountSize = 8;
  header.take(labelCountSize);

  const combination = () =>
    body.list(() => {
      const wire = body.integer();
      if (wire >= wires) throw new KeyproofError("the .r1cs file uses a wire that it does not declare");
      return { wire, coefficient: bytesToNumberLE(body.take(elementSize)) };
    });
  return {
    modulus,
    wires,
    publicSignals: outputs + publicInputs,
    constraints: body.list(() => [combination(), combination(), combination()], header.integer()),
  };
}
