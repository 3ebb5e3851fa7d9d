// What an operation is, who calls it, and how a call travels to a server.

import * as z from "zod/mini";
import { VouchError } from "../errors/errors.ts";
import type { Notice } from "../errors/notices.ts";
import { type Labeller, validate } from "../input/validate.ts";

export type Reply<Result> = Result & { notices: Notice[] };

/**
 * One thing that Vouch can do. Every interface is derived from these declarations.
 * An operation's name is its key in its feature's table.
 */
export interface Operation<Context, Input extends z.ZodMiniObject, Result, Measured = never> {
  summary: string;
  effect: "read" | "write";
  /** Whether its answer is what waits for the caller, which then need not come as notices too. */
  listsInbox?: boolean;
  /**
   * Whether it starts programs, calls a model or changes a harness's settings. No server offers these: it is outside the
   * agent's sandbox.
   */
  needsShell?: boolean;
  /** Whether it works in any folder. It checks for itself whether there is a ledger. */
  needsNoLedger?: boolean;
  /** For a write that changes only the caller's own session, inbox or tokens, which a read-only token may too. */
  isPersonal?: boolean;
  /** For what copies the whole ledger, which must not differ because a person's session was seen to ask for that. */
  isTraceless?: boolean;
  /** For what a listener asks. To wait is not to work, and one that outlives its agent must not keep that agent's claims. */
  isWaiting?: boolean;
  /** For a write after which nothing that it deleted may linger in the database's files. */
  scrubs?: boolean;
  /** Whether this input asks only what the write would do. */
  isDryRun?(input: z.output<Input>): boolean;
  /** What a caller may say. Built on demand, since a process usually runs one operation. */
  input: () => Input;
  /** `measured` comes from checkout code alone, never from the caller's input. */
  handler(context: Context, input: z.output<Input>, measured: Measured | undefined): Promise<Result>;
}

/** Takes the parts of an answer that is too large for a reply, as they come. It stands where a measurement would. */
export type ChunkSink<Part> = (part: Part) => void | Promise<void>;

export type AnyOperation<Context> = Operation<Context, z.ZodMiniObject, object, unknown>;

/** What an interface needs to know to offer an operation. */
export type Declaration = Pick<AnyOperation<never>, "summary" | "effect" | "needsShell" | "needsNoLedger" | "input">;

export type InputOf<O> = O extends { input: () => infer Schema } ? z.input<Schema> : never;
export type ResultOf<O> = O extends { handler(...args: never[]): Promise<infer Result> } ? Result : never;
export type MeasuredOf<O> = O extends { handler(context: never, input: never, measured: infer M): unknown } ? M : never;

/** Makes the function that declares operations for one kind of context. */
export function operationsOn<Context>() {
  return <Input extends z.ZodMiniObject, Result extends object, Measured = never>(
    operation: Operation<Context, Input, Result, Measured>,
  ): Operation<Context, Input, Result, Measured> => {
    let schema: Input | undefined;
    return { ...operation, input: () => (schema ??= operation.input()) };
  };
}

export interface Wording {
  label: Labeller;
  hint: string;
}

export function parseInput<Input extends z.ZodMiniObject>(
  operation: { input: () => Input },
  input: unknown,
  wording?: Wording,
): z.output<Input> {
  const schema = operation.input();
  const parsed = validate(schema, input, wording?.label ?? ((path) => path.join(".") || "The input"));
  if ("value" in parsed) return parsed.value;
  const hint = parsed.problem.hint ?? wording?.hint ?? fieldHint(schema, parsed.problem.path?.[0]);
  throw new VouchError("invalid_input", parsed.problem.message, hint);
}

/** What the field at fault is for, or else which fields there are. */
function fieldHint({ shape }: z.ZodMiniObject, field = ""): string {
  const schema = Object.hasOwn(shape, field) ? shape[field] : undefined;
  const description = schema && z.globalRegistry.get(schema)?.description;
  return description ? `About ${field}: ${description}.` : `The fields are: ${Object.keys(shape).join(", ")}.`;
}
