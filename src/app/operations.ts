import { VouchError } from "../core/errors/errors.ts";
import type { Declaration, InputOf, Reply, ResultOf } from "../core/operation/operation.ts";
import { type PublicOperations, publicOperations } from "../ledger/operations.ts";
import { loadAll } from "../util/lazy/lazy.ts";
import { didYouMean, quoted } from "../util/text/text.ts";
import type { LocalOperations } from "./local-operations.ts";

export type Operations = PublicOperations & LocalOperations;
export type OperationName = keyof Operations;
export type Input<Name extends OperationName> = InputOf<Operations[Name]>;
export type Output<Name extends OperationName> = Reply<ResultOf<Operations[Name]>>;

export const isLedgerOperation = (name: string): name is keyof PublicOperations =>
  Object.hasOwn(publicOperations, name);

export async function loadOperation(name: string): Promise<Declaration> {
  if (isLedgerOperation(name)) return publicOperations[name]();
  const { localOperations } = await import("./local-operations.ts");
  if (Object.hasOwn(localOperations, name)) return localOperations[name as keyof LocalOperations];
  throw unknownOperation(name, Object.keys({ ...publicOperations, ...localOperations }));
}

/** Loads every operation, for an interface that lists them all. */
export async function loadOperations(): Promise<Record<OperationName, Declaration>> {
  return { ...(await loadAll(publicOperations)), ...(await import("./local-operations.ts")).localOperations };
}

export function unknownOperation(name: string, known: readonly string[]): VouchError {
  return new VouchError("invalid_input", `There is no operation ${quoted(name)}.`, didYouMean(name, known));
}
