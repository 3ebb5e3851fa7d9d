// A call to a model, as the ledger and the checkout both see it: its prompt, effort and cost.

import { SECOND } from "../input/duration.ts";

// The ledger knows what to ask and whether an answer will do, and checkout code makes the call. These types pass
// between them.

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

/** A lease that is not renewed for this long is free for another caller. */
export const MODEL_CALL_LEASE = 10 * SECOND;

/**
 * The ledger's answer to a request: a stored result, another caller's call to wait for, or the lease to make the call.
 */
export type ModelCallStart<Kept, Basis> =
  | { kept: Kept }
  | { awaited: ModelCallLease }
  | {
      /** The lease under which the caller makes the call. */
      turn: ModelCallLease;
      space: string;
      prompt: Prompt;
      /** What the prompt was made from, to be handed back with the answer. */
      basis: Basis;
    };

export interface Answered<Basis> {
  basis: Basis;
  /** The model that served the call. */
  model: string;
  text: string;
}
