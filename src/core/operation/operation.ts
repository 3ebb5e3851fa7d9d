// What an operation is, who calls it, and how a call travels to a server.

import * as z from "zod/mini";
import { VouchError } from "../errors/errors.ts";
import type { Notice } from "../errors/notices.ts";
import { type Labeller, validate } from "../input/validate.ts";
import type { SideEffects } from "./side-effects.ts";

export type Reply<Result> = Result & { notices: Notice[] };

/**
 * One thing that Vouch can do. Every interface is derived from these declarations.
 * An operation's name is its key in its feature's table.
 */
export interface Operation<Context, Input extends z.ZodMiniObject, Result, Measured = never> {
  summary: string;
  effect: "read" | "write";
  /** Set where the answer lists the caller's inbox, so that the same items are not added as notices. */
  listsInbox?: boolean;
  /**
   * Set where it starts programs, calls a model or changes a harness's settings. No server offers such an operation,
   * since a server runs outside the agent's sandbox.
   */
  needsShell?: boolean;
  /** Set where it works in any folder, and checks for itself whether there is a ledger. */
  needsNoLedger?: boolean;
  /** Set for a write that changes only the caller's own session, inbox or tokens. A read-only token may make it. */
  isPersonal?: boolean;
  /** Set for a write that reports on a check or a landing. A runner's token may make only these. */
  isForRunners?: boolean;
  /**
   * Set where it copies the whole ledger. A person's call is then not recorded in their session, so that two copies are
   * identical.
   */
  isTraceless?: boolean;
  /**
   * Set where a listener polls it. It renews no claim, or a listener that outlived its agent would keep that agent's
   * tasks.
   */
  isWaiting?: boolean;
  /** Set for a write after which the database's files are rewritten, so that nothing deleted stays in them. */
  scrubs?: boolean;
  /** What a call writes and starts. Every operation of a checkout declares it, and so does one of the ledger that is served from a file. */
  sideEffects?(input: z.output<Input>): SideEffects;
  /** Whether this input asks only what the write would do. */
  isDryRun?(input: z.output<Input>): boolean;
  /** The schema of the caller's input. It is built on demand, since a process usually runs one operation. */
  input: () => Input;
  /** `measured` comes from checkout code alone, never from the caller's input. */
  handler(context: Context, input: z.output<Input>, measured: Measured | undefined): Promise<Result>;
}

/**
 * Takes the parts of an answer that is too large for a reply, as they come. A handler gets it in place of a
 * measurement.
 */
export type ChunkSink<Part> = (part: Part) => void | Promise<void>;

export type AnyOperation<Context> = Operation<Context, z.ZodMiniObject, object, unknown>;

/** What an interface needs to know to offer an operation. */
export type Declaration = Pick<
  AnyOperation<never>,
  "summary" | "effect" | "needsShell" | "needsNoLedger" | "input" | "sideEffects"
>;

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
  const { message, hint, path = [], complaint } = parsed.problem;
  // A key is the user's text, of any length.
  const field = complaint && { path: path.map((key) => key.slice(0, 80)), problem: complaint };
  const details = { ...(field && { field }), ...(hint && { hint_is_general: true }) };
  throw new VouchError("invalid_input", message, hint ?? wording?.hint ?? fieldHint(schema, path[0]), { details });
}

/** What the field at fault is for, or else which fields there are. */
function fieldHint({ shape }: z.ZodMiniObject, field = ""): string {
  const schema = Object.hasOwn(shape, field) ? shape[field] : undefined;
  const description = schema && z.globalRegistry.get(schema)?.description;
  return description ? `About ${field}: ${description}.` : `The fields are: ${Object.keys(shape).join(", ")}.`;
}
