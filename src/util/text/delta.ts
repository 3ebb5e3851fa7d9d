/** The difference between two texts: strings to insert, and `[from, to]` ranges to copy from the base. */
export type Delta = (string | [number, number])[];

export function applyDelta(base: string, delta: Delta): string {
  return delta.map((part) => (typeof part === "string" ? part : base.slice(...part))).join("");
}
