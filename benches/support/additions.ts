/** A Bristol circuit on eight 32-bit words, each step of which adds a mix of one word to another. */
export function additions(count: number): string {
  const gates: string[] = [];
  const gate = (name: string, left: number, right: number) =>
    255 + gates.push(`2 1 ${left} ${right} ${256 + gates.length} ${name}`);
  const xor = (left: number, right: number) => gate("XOR", left, right);
  const words = Array.from({ length: 8 }, (_, word) =>
    Array.from({ length: 32 }, (_, bit) => 32 * word + bit),
  );
  for (let step = 0; step < count; step++) {
    const [oldest, newest] = [words[0], words[7]];
    const mixed = newest.map((wire, bit) => xor(xor(wire, newest[(bit + 7) % 32]), newest[(bit + 18) % 32]));
    const sum = [xor(oldest[0], mixed[0])];
    let carry = gate("AND", oldest[0], mixed[0]);
    for (let bit = 1; bit < 32; bit++) {
      const partial = xor(oldest[bit], carry);
      sum.push(xor(partial, mixed[bit]));
      if (bit < 31) carry = xor(carry, gate("AND", partial, xor(mixed[bit], carry)));
    }
    words.push(sum);
    words.shift();
  }
  // The outputs are the last wires.
  words.flat().forEach((wire, bit) => xor(wire, bit));
  return [`${gates.length} ${256 + gates.length}`, "1 256", "1 256", "", ...gates, ""].join("\n");
}
