import type { LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { messageOf } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";
import { LIMITS } from "../core/input/limits.ts";
import { NO_USAGE, type Usage } from "../core/model-call/spend.ts";
import type { ApiProfile } from "./profile-schema.ts";
import type { AskOptions, Attempt, Question } from "./question.ts";

// One streamed request through the provider's own model class, which retries nothing.

const DEFAULT_PAUSE = SECOND;

/** Anthropic's API requires a limit, and the SDK's default for an unknown model would cut reviews short. */
const ANTHROPIC_MAX_TOKENS = 16_000;

/**
 * Node's own `fetch` gives up after five minutes of silence, and a model may think for longer. Redirects are not
 * followed, since the key would be sent along.
 */
const send: typeof fetch = async (address, request) => {
  const { Agent, fetch } = await import("undici");
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, pipelining: 0 });
  return fetch(address as string, { ...(request as object), redirect: "manual", dispatcher }) as Promise<Response>;
};

async function modelOf({ api, model, url, key_env }: ApiProfile, { env }: AskOptions): Promise<LanguageModelV3> {
  const key = key_env === null ? undefined : env[key_env]?.trim();
  if (api === "anthropic") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    // Without a key, the SDK would take one from this process's environment.
    return createAnthropic({ baseURL: url, apiKey: key ?? "none", fetch: send })(model);
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({
    name: "openai",
    baseURL: url,
    ...(key !== undefined && { apiKey: key }),
    fetch: send,
    includeUsage: true,
    supportsStructuredOutputs: true,
    // OpenAI's reasoning models refuse the older name, which is the only one that many other servers know.
    transformRequestBody: ({ max_tokens, ...body }) => ({
      ...body,
      [new URL(url).hostname === "api.openai.com" ? "max_completion_tokens" : "max_tokens"]: max_tokens,
    }),
  })(model);
}

function requestOf(
  { api, effort, max_tokens }: ApiProfile,
  { system, prompt, schema }: Question,
): LanguageModelV3CallOptions {
  const maxOutputTokens = max_tokens ?? (api === "anthropic" ? ANTHROPIC_MAX_TOKENS : undefined);
  return {
    prompt: [
      { role: "system", content: system },
      { role: "user", content: [{ type: "text", text: prompt }] },
    ],
    ...(maxOutputTokens !== undefined && { maxOutputTokens }),
    ...(schema && { responseFormat: { type: "json", name: "answer", schema } }),
    includeRawChunks: api === "openai",
    // In its other mode, the SDK asks for a schema through a tool.
    providerOptions: {
      anthropic: { effort, structuredOutputMode: "outputFormat" },
      openai: { reasoningEffort: effort },
    },
  };
}

export async function askApi(profile: ApiProfile, question: Question, options: AskOptions): Promise<Attempt> {
  const { signal } = options;
  const [ending, reply] = [new AbortController(), new StreamedReply()];
  const end = () => ending.abort();
  const deadline = setTimeout(end, profile.timeout_ms);
  signal?.addEventListener("abort", end);
  try {
    signal?.throwIfAborted();
    const model = await modelOf(profile, options);
    const { stream } = await model.doStream({ ...requestOf(profile, question), abortSignal: ending.signal });
    for await (const part of stream) if (!reply.take(part)) break;
    return { ...reply.ending(), usage: reply.usage };
  } catch (error) {
    const { usage } = reply;
    if (ending.signal.aborted) return { outcome: signal?.aborted ? "interrupted" : "timeout", text: "", usage };
    return signal?.aborted ? { outcome: "interrupted", text: "", usage } : { ...faultOf(error), usage };
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener("abort", end);
    end();
  }
}

type Ending = Omit<Attempt, "usage">;

const count = (value: unknown) => (typeof value === "number" && value >= 0 && value < 2 ** 31 ? value : null);

class StreamedReply {
  usage: Usage = NO_USAGE;
  #text = "";
  #refusal = "";
  #finish: string | undefined;
  #fault: { error: unknown } | undefined;

  /** False once there is no point in reading on. */
  take(part: LanguageModelV3StreamPart): boolean {
    if (part.type === "text-delta") this.#text += part.delta;
    if (part.type === "error") this.#fault ??= part;
    if (part.type === "response-metadata") this.usage = { ...this.usage, model: part.modelId ?? this.usage.model };
    if (part.type === "raw") {
      // The SDK passes over OpenAI's field for a refusal.
      const chunk = part.rawValue as { choices?: { delta?: { refusal?: string } }[] } | undefined;
      this.#refusal += chunk?.choices?.[0]?.delta?.refusal ?? "";
    }
    if (part.type === "finish") {
      const { inputTokens, outputTokens, raw } = part.usage;
      this.#finish = part.finishReason.unified;
      const used = { input_tokens: count(inputTokens.total), output_tokens: count(outputTokens.total) };
      this.usage = { ...this.usage, ...used, cost_usd: count(raw?.cost) };
    }
    if (this.#text.length + this.#refusal.length <= LIMITS.answerLength) return true;
    this.#finish = "length";
    return false;
  }

  ending(): Ending {
    if (this.#refusal || this.#finish === "content-filter") return { outcome: "refused", text: this.#refusal };
    if (this.#finish === "length")
      return { outcome: "truncated", text: "", partial: this.#text.slice(0, LIMITS.answerLength) };
    if (this.#fault) return faultOf(this.#fault.error);
    if (this.#finish === undefined) return temporaryFault("The reply ended early.");
    return this.#finish === "stop" ? { outcome: "answered", text: this.#text } : { outcome: "empty", text: "" };
  }
}

const temporaryFault = (text: string, retry_after_ms = DEFAULT_PAUSE): Ending => ({
  outcome: "failed",
  text,
  retry_after_ms,
});

interface Fault {
  name?: string;
  message?: string;
  statusCode?: number;
  responseBody?: string;
  responseHeaders?: Record<string, string>;
  cause?: unknown;
}

/** What the SDK throws for a request that it cannot make, and for a reply that is not in the API's format. */
const MALFORMED = /\bAI_(InvalidArgument|TypeValidation|JSONParse|UnsupportedFunctionality)Error\b/;

/** Anthropic reports this with status 400, and OpenAI with 429. Neither passes with a pause. */
const OUT_OF_CREDIT = /credit balance|API usage limit|insufficient_quota|billing_(error|hard_limit)/i;

function faultOf(error: unknown): Ending {
  const {
    name = "",
    message = messageOf(error),
    statusCode = 200,
    responseBody,
    responseHeaders,
    cause,
  } = Object(error) as Fault;
  // Anthropic's SDK reports a first event that it cannot read as a 500, with its own error as the body.
  if (MALFORMED.test(`${name} ${responseBody}`))
    return { outcome: "failed", text: `${message} ${cause ? messageOf(cause) : ""}` };
  const text = statusCode < 300 ? message : `HTTP ${statusCode}${message ? `: ${message}` : ""}`;
  if (OUT_OF_CREDIT.test(`${message} ${responseBody}`)) return { outcome: "usage-limit", text };
  if (statusCode < 300) return temporaryFault(text);
  if (statusCode !== 429 && statusCode < 500)
    return { outcome: statusCode === 402 ? "usage-limit" : "failed", text, status: statusCode };
  const fault = temporaryFault(text, pauseOf(responseHeaders?.["retry-after"]));
  return statusCode === 429 ? { ...fault, outcome: "usage-limit" } : fault;
}

/** Retry-After is in seconds, or a date. */
function pauseOf(header = ""): number {
  const pause = /^[\d.]+$/.test(header) ? Number(header) * SECOND : Date.parse(header) - Date.now();
  return Number.isNaN(pause) ? DEFAULT_PAUSE : Math.max(0, pause);
}
