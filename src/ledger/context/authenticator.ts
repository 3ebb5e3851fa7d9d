// How a call learns who is making it.

import type { Reply } from "../../core/operation/operation.ts";
import type { Context } from "./context.ts";

/** An authenticated caller, with the token that they showed. */
export type Principal = Pick<Context, "caller" | "token" | "person">;

/**
 * Identifies the caller within the call's transaction. It then lets the call proceed, or gives a stored reply instead.
 */
export type Authenticator = (
  transaction: Pick<Context, "db" | "now"> & { mode: "read" | "write" | "rehearse" },
  proceed: (principal: Principal) => Promise<Reply<object>>,
) => Promise<Reply<object>>;
