// Calls the server, and keeps what pages show up to date.

import type { ErrorCode } from "../../core/errors/errors.ts";
import type { InputOf, Reply, ResultOf } from "../../core/operation/operation.ts";
import { API, HEADERS } from "../../core/operation/protocol.ts";
import type { HttpOperations, PublicOperations } from "../../ledger/operations.ts";
import { observable } from "./observable.ts";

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

/** A refusal from the server. The code `offline` means that it did not answer at all. */
export class Refusal extends Error {
  readonly code: ErrorCode | "offline";
  readonly hint: string;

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

const TIMEOUT_MS = 30_000;

export async function request<Result>(method: string, path: string, body?: object, headers = {}): Promise<Result> {
  const response = await fetch(`${API}${path}`, {
    method,
    headers: { "content-type": "application/json", ...headers },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => undefined);
  const reply = response?.status === 204 ? {} : await response?.json().catch(() => undefined);
  if (response?.ok && reply) return reply;
  // A proxy's own error page also counts as no answer.
  const refusal = new Refusal(
    reply?.error ?? {
      code: "offline",
      message: "The server cannot be reached.",
      hint: "Check your connection, and that it is running.",
    },
  );
  if (response?.status === 401) authFailure.set(refusal);
  throw refusal;
}

export function readOperation<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  return request("POST", `/operations/${name}`, input as object);
}

/** Runs a write and rolls it back. */
export function rehearse<Name extends OperationName>({ name, input }: ApiCall<Name>): Promise<Output<Name>> {
  return request("POST", `/operations/${name}?rehearse=true`, input as object);
}

/** The idempotency keys of writes whose outcome is unknown, so that sending one again cannot apply it twice. */
const pendingKeys = new Map<string, string>();

// `crypto.randomUUID` is missing on plain HTTP.
const newKey = () => Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(16)).join("-");

export async function writeOperation<Name extends OperationName>(call: ApiCall<Name>): Promise<Output<Name>> {
  const identity = JSON.stringify(call);
  const key = pendingKeys.get(identity) ?? newKey();
  pendingKeys.delete(identity);
  try {
    return await request("POST", `/operations/${call.name}`, call.input as object, { [HEADERS.key]: key });
  } catch (error) {
    if (asRefusal(error).isTransient) pendingKeys.set(identity, key);
    throw error;
  }
}
