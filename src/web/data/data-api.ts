// Calls the server, and keeps what pages show up to date.

import type { ErrorCode } from "../../core/errors/errors.ts";
import type { InputOf, Reply, ResultOf } from "../../core/operation/operation.ts";
import { API, HEADERS } from "../../core/operation/protocol.ts";
import type { HttpOperations, PublicOperations } from "../../ledger/operations.ts";
import { observable } from "./observable.ts";
import { type Attempt, inPageWords, type ServerError } from "./refusal-wording.ts";
import { keyFor, markAnswered } from "./unanswered-writes.ts";

type Operations = PublicOperations & HttpOperations;

export type OperationName = keyof Operations;
export type Input<Name extends OperationName> = InputOf<Operations[Name]>;
export type Output<Name extends OperationName> = Reply<ResultOf<Operations[Name]>>;

/** An operation with its input, so that it can be rehearsed before it is sent. */
export interface ApiCall<Name extends OperationName = OperationName> {
  name: Name;
  input: Input<Name>;
}

export const callOf = <Name extends OperationName>(name: Name, input: Input<Name>): ApiCall<Name> => ({ name, input });

/** A refusal from the server, in the page's words. The code `offline` means that it did not answer at all. */
export class Refusal extends Error {
  readonly code: ErrorCode | "offline";
  readonly hint: string;
  /** Set for a write that got no answer, and so may or may not have been applied. */
  isUnanswered = false;

  constructor({ code, message, hint }: Pick<Refusal, "code" | "message" | "hint">) {
    super(message);
    this.code = code;
    this.hint = hint;
  }

  /** Whether the same call may well succeed later. */
  get isTransient(): boolean {
    return ["offline", "ledger_busy", "ledger_unreachable", "rate_limited"].includes(this.code);
  }
}

export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  return new Refusal({ code: "internal", message: `The board failed: ${error}`, hint: "Reload the page." });
}

/** The latest refusal with status 401, which means that nobody is signed in. */
export const authFailure = observable<Refusal | null>(null);

/** Whether the server answered the latest request. */
export const isReachable = observable(true);

/** Requests are numbered, so that a slow answer to an earlier one does not overrule what a later one met. */
let [lastSent, lastEnded] = [0, 0];

const TIMEOUT_MS = 30_000;

async function request<Result>(method: string, path: string, attempt: Attempt, headers = {}): Promise<Result> {
  const number = ++lastSent;
  const response = await fetch(`${API}${path}`, {
    method,
    headers: { "content-type": "application/json", ...headers },
    body: method === "POST" ? JSON.stringify(attempt.input) : undefined,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => undefined);
  const reply = response?.status === 204 ? {} : await response?.json().catch(() => undefined);
  // A proxy's own error page also counts as no answer.
  const error: ServerError | undefined = typeof reply?.error?.hint === "string" ? reply.error : undefined;
  const isAnswered = Boolean(response?.ok ? reply : error);
  if (!isAnswered || number > lastEnded) isReachable.set(isAnswered);
  lastEnded = Math.max(lastEnded, number);
  if (response?.ok && reply) return reply;
  const refusal = new Refusal(
    error
      ? { code: error.code, ...inPageWords(error, attempt) }
      : {
          code: "offline",
          message: "The server cannot be reached.",
          hint: "Check your connection, and that it is running.",
        },
  );
  if (response?.status === 401) authFailure.set(refusal);
  throw refusal;
}

export const openSession = (token: string): Promise<Output<"whoami">> =>
  request("POST", "/session", { name: "sign_in", input: { token } });

export const endSession = (): Promise<void> => request("DELETE", "/session", { name: "sign_out", input: {} });

export function readOperation<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  return request("POST", `/operations/${name}`, { name, input } as Attempt);
}

/** Runs a write and rolls it back. */
export function rehearse<Name extends OperationName>(call: ApiCall<Name>): Promise<Output<Name>> {
  return request("POST", `/operations/${call.name}?rehearse=true`, call as Attempt);
}

export async function writeOperation<Name extends OperationName>(call: ApiCall<Name>): Promise<Output<Name>> {
  const headers = { [HEADERS.key]: keyFor(call) };
  try {
    const reply = await request<Output<Name>>("POST", `/operations/${call.name}`, call as Attempt, headers);
    markAnswered(call, true);
    return reply;
  } catch (error) {
    const refusal = asRefusal(error);
    // After the server's own trouble, an earlier try with this key may still have been applied.
    if (!refusal.isTransient && refusal.code !== "internal") markAnswered(call, false);
    refusal.isUnanswered = refusal.code === "offline";
    throw refusal;
  }
}
