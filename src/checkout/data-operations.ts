import { attestOperations } from "./attest/operations.ts";
import { importOperations } from "./import/operations.ts";
import { transferOperations } from "./transfer/operations.ts";

/** What brings data in from files, and takes it out to them. */
export const dataOperations = { ...importOperations, ...transferOperations, ...attestOperations };
