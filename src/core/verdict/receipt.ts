/** What a check read: each input's name with its version. */
export type Inputs = Readonly<Record<string, string>>;

/** A check gave an outcome on these inputs, at this time. */
export interface Receipt {
  inputs: Inputs;
  at: number;
}

export type Freshness = { fresh: true } | { fresh: false; moved: string[]; expired: boolean };

/**
 * The inputs whose versions differ from the receipt's. `current` says which inputs matter. One that the receipt never
 * recorded counts as changed, since an unknown input proves nothing.
 */
export function changedInputs(receipt: Receipt, current: Inputs): string[] {
  return Object.keys(current).filter((name) => receipt.inputs[name] !== current[name]);
}

export function freshness(receipt: Receipt, current: Inputs, now: number, maxAge?: number | null): Freshness {
  const moved = changedInputs(receipt, current);
  // A receipt that is dated in the future has expired, since its age cannot be trusted.
  const expired = maxAge != null && (now - receipt.at > maxAge || now < receipt.at);
  return moved.length === 0 && !expired ? { fresh: true } : { fresh: false, moved, expired };
}

/** The latest receipt with these inputs. `receipts` must be in the order in which they were made. */
export function decidingReceipt<R extends Receipt>(receipts: readonly R[], current: Inputs): R | undefined {
  return receipts.findLast((receipt) => changedInputs(receipt, current).length === 0);
}
