/** What a check read: each input's name with its version. */
export type Inputs = Readonly<Record<string, string>>;

/** A check gave an outcome on these inputs, at this time. */
export interface Receipt {
  inputs: Inputs;
  at: number;
}

export type Freshness = { fresh: true } | { fresh: false; moved: string[]; expired: boolean };

/**
 * The inputs that are not as the receipt saw them. `current` says which inputs matter;
 * one that the receipt never recorded has moved, since the unknown proves nothing.
 */
export function movedInputs(receipt: Receipt, current: Inputs): string[] {
  return Object.keys(current).filter((name) => receipt.inputs[name] !== current[name]);
}

export function freshness(receipt: Receipt, current: Inputs, now: number, maxAge?: number | null): Freshness {
  const moved = movedInputs(receipt, current);
  // One from the future has no age that could be trusted.
  const expired = maxAge != null && (now - receipt.at > maxAge || now < receipt.at);
  return moved.length === 0 && !expired ? { fresh: true } : { fresh: false, moved, expired };
}

/** Of receipts in the order they were made, the one that speaks for these inputs: the latest. */
export function decidingReceipt<R extends Receipt>(receipts: readonly R[], current: Inputs): R | undefined {
  return receipts.findLast((receipt) => movedInputs(receipt, current).length === 0);
}
