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

const ELEMENT_BYTES = 32;
const HEADER_SECTION = 1;
const CONSTRAINT_SECTION = 2;

class Reader {
  private position = 0;

  private readonly view: DataView;

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Moves on by `length` bytes, and returns where they start. */
  private skip(length: number): number {
    if (this.position + length > this.bytes.length) throw new KeyproofError("the .r1cs file is cut short");
    return (this.position += length) - length;
  }

  take(length: number): Uint8Array {
    return this.bytes.subarray(this.skip(length), this.position);
  }

  u32(): number {
    return this.view.getUint32(this.skip(4), true);
  }

  u64(): bigint {
    return this.view.getBigUint64(this.skip(8), true);
  }

  element(): bigint {
    return this.u64() | (this.u64() << 64n) | (this.u64() << 128n) | (this.u64() << 192n);
  }

  /** A count, then that many items. A false count runs into the end of the file before it fills memory. */
  list<Item>(read: () => Item, count = this.u32()): Item[] {
    const items: Item[] = [];
    while (items.length < count) items.push(read());
    return items;
  }
}

export function readR1cs(bytes: Uint8Array): R1cs {
  const file = new Reader(bytes);
  if (new TextDecoder().decode(file.take(4)) !== "r1cs" || file.u32() !== 1) {
    throw new KeyproofError("this is not an .r1cs file of version 1");
  }
  const sections = new Map(file.list(() => [file.u32(), new Reader(file.take(Number(file.u64())))] as const));
  const header = sections.get(HEADER_SECTION);
  const body = sections.get(CONSTRAINT_SECTION);
  if (!header || !body) throw new KeyproofError("the .r1cs file lacks its header or its constraints");

  if (header.u32() !== ELEMENT_BYTES)
    throw new KeyproofError("the circuit is on neither bn254 nor bls12-381");
  const modulus = header.element();
  const [wires, outputs, publicInputs] = range(4).map(() => header.u32());
  if (wires > bytes.length || outputs + publicInputs >= wires) {
    throw new KeyproofError("the .r1cs file's counts of wires make no sense");
  }
  const labelCountSize = 8;
  header.take(labelCountSize);

  const combination = () =>
    body.list(() => {
      const wire = body.u32();
      if (wire >= wires) throw new KeyproofError("the .r1cs file uses a wire that it does not declare");
      return { wire, coefficient: body.element() };
    });
  return {
    modulus,
    wires,
    publicSignals: outputs + publicInputs,
    constraints: body.list(() => [combination(), combination(), combination()], header.u32()),
  };
}
