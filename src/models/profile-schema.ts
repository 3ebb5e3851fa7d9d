import * as z from "zod/mini";
import { parseDuration } from "../core/input/duration.ts";
import { line, listOf, name } from "../core/input/input-fields.ts";
import { LIMITS } from "../core/input/limits.ts";
import { EFFORTS, type Effort } from "../core/model-call/effort.ts";
import { HOOKED_HARNESSES, type HookedHarness } from "../harnesses/index.ts";

export const APIS = ["anthropic", "openai"] as const;

export type Api = (typeof APIS)[number];

/** A model's name goes on a command line, so it must not begin with a dash. */
export const modelName = () => name().check(z.regex(/^[^-\s]\S*$/, "must be a model's id, without spaces"));

export const profileName = () =>
  z.string().check(z.regex(/^[\w][\w.-]{0,39}$/, "must be up to 40 letters, digits, dots, hyphens and underscores"));

/** The table `[profiles.NAME]`. */
export function profileSchema() {
  const perMillion = z.number().check(z.minimum(0), z.maximum(10_000));
  return z.strictObject({
    harness: z.optional(z.enum(HOOKED_HARNESSES)),
    api: z.optional(z.enum(APIS)),
    model: z.optional(modelName()),
    effort: z.optional(z.enum(EFFORTS)),
    url: z.optional(line()),
    key_env: z.optional(
      z
        .string()
        .check(z.regex(/^[A-Z_][A-Z\d_]{0,63}$/, "must be the name of a variable, such as MY_API_KEY, and no key")),
    ),
    max_tokens: z.optional(z.int().check(z.minimum(1), z.maximum(1_000_000))),
    price: z.optional(z.strictObject({ input: perMillion, output: perMillion })),
    timeout: z.optional(
      z
        .string()
        .check(
          z.refine(
            (text) => (parseDuration(text) ?? Number.NaN) <= LIMITS.timeoutMs,
            'must be a duration such as "10m", up to 24h',
          ),
        ),
    ),
    retries: z.optional(z.int().check(z.minimum(0), z.maximum(5))),
    args: z.optional(listOf(line())),
  });
}

export type DeclaredProfile = z.output<ReturnType<typeof profileSchema>>;

interface Common {
  name: string;
  effort?: Effort | undefined;
  /** Dollars for a million tokens, for where no cost is reported. */
  price?: { input: number; output: number } | undefined;
  timeout_ms: number;
  /** How often a temporary fault is retried. */
  retries: number;
}

export interface HarnessProfile extends Common {
  harness: HookedHarness;
  /** Without it, the harness chooses. */
  model?: string | undefined;
  args: string[];
}

export interface ApiProfile extends Common {
  api: Api;
  model: string;
  url: string;
  /** The variable that holds its key, where one is to be sent. */
  key_env: string | null;
  max_tokens?: number | undefined;
}

export type Profile = HarnessProfile | ApiProfile;
