import { checkoutOperations } from "../checkout/operations.ts";
import { reviewOperations } from "../review/index.ts";
import { workerOperations } from "../worker/index.ts";

/** The operations that run where the files are. These tables hold declarations; each handler loads when it is called. */
export const localOperations = { ...checkoutOperations, ...workerOperations, ...reviewOperations };

export type LocalOperations = typeof localOperations;
