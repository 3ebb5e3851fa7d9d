// A call to a model, as the ledger and the checkout both see it: its prompt, effort and cost.

import { SECOND } from "../input/duration.ts";

// What passes between the ledger, which knows what to ask and whether the answer will do, and the checkout code that asks.

export interface Prompt {
  system: string;
  prompt: string;
  schema: object;
}

/** The right to make the call for a request. A request that failed is asked again in its next round. */
export interface ModelCallLease {
  request: string;
  round: number;
}

/** A turn that is not renewed for this long has lost its holder. */
export const MODEL_CALL_LEASE = 10 * SECOND;

/** The ledger's word on a request: the answer that it has kept, a call to wait for, or one to make. */
export type Opening<Kept, Basis> =
  | { kept: Kept }
  | { awaited: ModelCallLease }
  | {
      turn: ModelCallLease;
      space: string;
      prompt: Prompt;
      /** What the prompt was made from, to be handed back with the answer. */
      basis: Basis;
    };

export interface Answered<Basis> {
  basis: Basis;
  /** The model that served it. */
  model: string;
  text: string;
}
