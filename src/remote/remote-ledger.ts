// A ledger client that calls a team's server.

import { randomUUID } from "node:crypto";
import { type ErrorCode, messageOf, systemCode, VouchError } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";
import { LIMITS, MIB } from "../core/input/limits.ts";
import type { Caller } from "../core/operation/caller.ts";
import type { ChunkSink } from "../core/operation/operation.ts";
import { API, type CheckoutCall, HEADERS, PROTOCOL, serverTooOld } from "../core/operation/protocol.ts";
import { FilesWanted } from "../core/operation/source-files.ts";
import { FULL_HARNESSES } from "../harnesses/index.ts";
import type { LedgerClient, LedgerOperationName } from "../ledger/ledger.ts";
import { type HttpResponse, post } from "./http-post.ts";

export interface Remote {
  server: string;
  token: string;
  /** The id that the server's ledger must have. */
  expected: string | undefined;
  /** Is true for a hook, which keeps an agent waiting and so must give up early. */
  isHurried: boolean;
}

/**
 * How long a call is retried (`retries`, or `absent` if no server answers at all), and how long one try may stay
 * silent. A write may wait a minute for its lock.
 */
const TIME_LIMITS = {
  usual: { retries: 20 * SECOND, absent: 2 * SECOND, silence: 75 * SECOND },
  costly: { retries: 60 * SECOND, absent: 60 * SECOND, silence: 75 * SECOND },
  hurried: { retries: 2 * SECOND, absent: 0, silence: 5 * SECOND },
};

/** Giving up on one of these would lose a run, so they are retried for long enough to survive a server's restart. */
const COSTLY: readonly LedgerOperationName[] = [
  "open_alterations",
  "settle_concerns",
  "finish_run",
  "record_rerun",
  "record_recheck",
];

const TRANSIENT_REFUSALS: readonly ErrorCode[] = ["ledger_unreachable", "ledger_busy", "rate_limited"];

/** After one of these errors, the request has certainly not been sent. */
const NOT_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "EHOSTUNREACH", "ENETUNREACH"];

const CUT_OFF = ["ECONNRESET", "EPIPE", "ETIMEDOUT", "ECONNABORTED"];

type Outcome =
  { reply: object } | { error: Error; retry?: "absent" | "retries"; mayHaveHappened?: boolean; wait?: number };

/** Returns a client for a ledger behind a server. Each call has an idempotency key, so it is safe to retry. */
export function remoteLedger(
  { server, token, expected, isHurried }: Remote,
  { name: _, ...seat }: Caller,
): LedgerClient {
  return {
    async call(name, input, options) {
      const limits = TIME_LIMITS[isHurried ? "hurried" : COSTLY.includes(name) ? "costly" : "usual"];
      const parts =
        typeof options?.measured === "function" ? trackParts(options.measured as ChunkSink<unknown>) : undefined;
      const url = `${server}${API}/${parts ? "parts" : "checkout"}/${PROTOCOL}/${name}`;
      const body = Buffer.from(JSON.stringify({ ...options, input, seat } satisfies CheckoutCall));
      if (body.length > LIMITS.requestBytes) throw tooLarge();
      const headers = {
        authorization: `Bearer ${token}`,
        [HEADERS.key]: randomUUID(),
        ...(expected && { [HEADERS.ledger]: expected }),
      };
      const began = performance.now();
      let isInDoubt = false;
      for (let pause = 25; ; pause = Math.min(2 * pause, SECOND)) {
        const outcome = await post(url, headers, body, limits.silence, parts?.take).then(
          (answer) => outcomeOf(server, answer),
          (error: unknown) => parts?.failure ?? failureOf(server, error),
        );
        if ("reply" in outcome) return outcome.reply as never;
        if (!outcome.retry || parts?.hasBegun) throw outcome.error;
        isInDoubt ||= outcome.mayHaveHappened === true;
        const wait = (outcome.wait ?? 0) + pause * (0.5 + Math.random());
        if (performance.now() - began + wait > limits[isInDoubt ? "retries" : outcome.retry])
          throw isInDoubt ? inDoubt(outcome.error) : outcome.error;
        await new Promise((resume) => setTimeout(resume, wait));
      }
    },
  };
}

/**
 * Tracks the parts of a streamed answer. A call that has delivered one is not retried, since parts cannot be taken
 * back. An error from the sink is kept, so that it is not blamed on the server.
 */
function trackParts(sink: ChunkSink<unknown>) {
  const tracker = {
    hasBegun: false,
    failure: undefined as Outcome | undefined,
    async take(part: unknown) {
      tracker.hasBegun = true;
      try {
        await sink(part);
      } catch (error) {
        tracker.failure = { error: error as Error };
        throw error;
      }
    },
  };
  return tracker;
}

const tooLarge = () =>
  new VouchError(
    "too_large",
    `This call and the files that it cites are over the ${LIMITS.requestBytes / MIB} MiB that a server takes.`,
    "Cite fewer or smaller files at once.",
  );

const unreachable = (message: string, cause?: unknown) =>
  new VouchError("ledger_unreachable", message, "Check the URL, and that the server is running.", { cause });

function inDoubt(cause: Error): VouchError {
  const hint = "A write may have been recorded all the same. Look before you repeat it.";
  return new VouchError("ledger_unreachable", cause.message, hint, { cause });
}

function failureOf(server: string, cause: unknown): Outcome {
  const code = systemCode(cause);
  if (/CERT|SIGNATURE/.test(code)) {
    const [message, hint] = [
      `The certificate of ${server} is not trusted: ${messageOf(cause)}.`,
      "For an authority of your own, name its file in NODE_EXTRA_CA_CERTS.",
    ];
    return { error: new VouchError("ledger_unreachable", message, hint, { cause }) };
  }
  if (code === "EPROTO") {
    const hint = "`vouch serve` itself speaks http://. For https://, give the address of the proxy before it.";
    return { error: new VouchError("ledger_unreachable", `${server} does not speak TLS.`, hint, { cause }) };
  }
  if (code === "EPERM") {
    const hint = [
      "Use Vouch's MCP tools.",
      ...FULL_HARNESSES.flatMap(({ offlineSandbox }) => offlineSandbox?.hint ?? []),
    ].join(" ");
    return {
      error: new VouchError("ledger_unreachable", `This sandbox may not connect to ${server}.`, hint, { cause }),
    };
  }
  const error = unreachable(`Cannot reach the server at ${server}: ${messageOf(cause).trim() || code}.`, cause);
  if (NOT_SENT.includes(code)) return { error, retry: "absent" };
  return CUT_OFF.includes(code) ? { error, retry: "retries", mayHaveHappened: true } : { error };
}

function outcomeOf(server: string, { status, json, retryAfter, namesProtocol }: HttpResponse): Outcome {
  const { error, files_wanted, notices } = (json ?? {}) as {
    error?: Partial<ReturnType<VouchError["toJSON"]>>;
    files_wanted?: string[];
    notices?: unknown;
  };
  if (status === 200 && Array.isArray(notices)) return { reply: json as object };
  if (Array.isArray(files_wanted)) return { error: new FilesWanted(files_wanted) };
  if (error?.code === "not_found" && !namesProtocol) return { error: serverTooOld() };
  // A gateway that lost its server, or a server that lost its database, cannot know whether the write was committed.
  const transient = { retry: "retries", mayHaveHappened: status !== 429, wait: retryAfter * SECOND } as const;
  if (typeof error?.code === "string" && typeof error.message === "string") {
    const refusal = new VouchError(error.code, error.message, String(error.hint));
    return { error: refusal, ...(TRANSIENT_REFUSALS.includes(error.code) && transient) };
  }
  const foreign = unreachable(`What is at ${server} answered with status ${status}, and not as a Vouch server does.`);
  return { error: foreign, ...([429, 502, 503, 504].includes(status) && transient) };
}
