// How a call learns who is making it.
import type { Reply } from "../../core/operation.ts";
import type { Context } from "./context.ts";

/** Who has come in, and what they showed. */
export type Visitor = Pick<Context, "caller" | "token" | "person">;

/** Stands in a call's transaction: it says who is calling and lets the call proceed, or answers in its place. */
export type Door = (
  moment: Pick<Context, "db" | "now"> & { mode: "read" | "write" | "rehearse" },
  proceed: (visitor: Visitor) => Promise<Reply<object>>,
) => Promise<Reply<object>>;
