// Says what a call would do, from its operation's declaration, without making it.

import type { DescribedCall } from "../core/operation/side-effects.ts";
import { loadOperation } from "./operations.ts";

/** An operation that does not exist does nothing. The input is not validated, since a hook may lack a part of it. */
export async function describeOperation(operation: string, given: object, name = operation): Promise<DescribedCall> {
  const declared = await loadOperation(operation).catch(() => undefined);
  const act = [operation, (given as { status?: unknown }).status].filter((word) => typeof word === "string").join(" ");
  return { name, act, isRead: declared?.effect === "read", ...declared?.sideEffects?.(given as never) };
}
