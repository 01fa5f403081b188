const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export function counted(count: number, noun: string): string {
  return `${NUMBER.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A size for the eye, exact only when it is small. */
export function size(bytes: number): string {
  if (bytes < 10_000) return counted(bytes, "byte");
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), 4);
  return `${NUMBER.format(bytes / 1000 ** power)} ${"KMGT"[power - 1]}B`;
}
