import type { Effort } from "../../core/effort.ts";
import type { Usage } from "../../core/spend.ts";
import type { HookedHarness } from "../index.ts";

// How each harness is started without a terminal, and how its ending is read. The prompt goes on standard input.

export interface Permissions {
  /** The tools to approve in advance, as definitions name them. Null for the shell, edits and Vouch's own. */
  tools: string[] | null;
  /** A folder outside the worktree that its commands must be able to write to. */
  writable: string;
}

export interface Printed {
  /** Null where it was killed, or nobody saw it end. */
  status: number | null;
  stdout: string;
  stderr: string;
}

/** `text` is the agent's last message, or else what went wrong. */
export interface Ending {
  outcome: "finished" | "usage-limit" | "failed";
  text: string;
  /** Set where the model was reached, and its message is not a whole answer. */
  cut?: "truncated" | "refused" | "empty" | undefined;
}

interface Headless {
  /** For work on a task. */
  args(permissions: Permissions): string[];
  /** For one question, without tools. `files` go into the folder that it starts in. */
  consult(effort: Effort | undefined): { args: string[]; env?: Record<string, string>; files?: Record<string, string> };
  ending(printed: Printed): Ending;
  usage(printed: Printed): Usage;
}

// biome-ignore lint/suspicious/noExplicitAny: a harness's JSON, of which each use checks what it needs
function jsonOf(text: string): any {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

const USAGE_LIMIT = /\b429\b|usage limit|rate limit|quota|credit balance/i;

function failure(message: unknown, { status, stderr }: Printed, isLimit = false): Ending {
  const text =
    typeof message === "string" ? message : stderr.trim().split("\n").slice(-3).join(" ") || `exit status ${status}`;
  return { outcome: isLimit || USAGE_LIMIT.test(text) ? "usage-limit" : "failed", text };
}

const finished = (message: unknown): Ending => ({
  outcome: "finished",
  text: typeof message === "string" ? message : "",
});

/** The sum of those that are numbers, or null if none is. */
function sum(...values: unknown[]): number | null {
  const numbers = values.filter((value): value is number => typeof value === "number" && value >= 0);
  return numbers.length === 0 ? null : numbers.reduce((total, value) => total + value);
}

const modelsIn = (table: unknown) => Object.keys(table ?? {}).join(", ") || null;

const claude: Headless = {
  args({ tools }) {
    const named = tools?.includes("tool:*") ? null : tools?.map((tool) => tool.slice("tool:".length));
    const allowed = [...(named ?? ["Bash"]), "Bash(vouch:*)", "mcp__vouch"];
    return ["-p", "--output-format", "json", "--allowedTools", allowed.join(","), "--permission-mode", "acceptEdits"];
  },
  consult: (effort) => ({
    args: [
      ...["-p", "--output-format", "json", "--restricted", "--tools=", "--strict-mcp-config"],
      ...["--permission-mode", "dontAsk", "--no-session-persistence"],
      ...(effort ? ["--effort", effort] : []),
    ],
    // By itself it would try ten times, for three minutes.
    env: { CLAUDE_CODE_MAX_RETRIES: "1" },
  }),
  ending(printed) {
    // Its `subtype` says "success" even for an error.
    const { is_error, result, api_error, api_error_status, stop_reason } = jsonOf(printed.stdout);
    const cut = stop_reason === "refusal" ? "refused" : api_error === "max_output_tokens" ? "truncated" : undefined;
    const isFinished = !printed.status && is_error === false;
    return { ...(isFinished ? finished(result) : failure(result, printed, api_error_status === 429)), cut };
  },
  usage({ stdout }) {
    const { usage, modelUsage, total_cost_usd } = jsonOf(stdout);
    return {
      model: modelsIn(modelUsage),
      input_tokens: sum(usage?.input_tokens, usage?.cache_creation_input_tokens, usage?.cache_read_input_tokens),
      output_tokens: sum(usage?.output_tokens),
      cost_usd: sum(total_cost_usd),
    };
  },
};

const lastEvent = ({ stdout }: Printed, wanted: string) =>
  stdout
    .split("\n")
    .map(jsonOf)
    .findLast(({ type, item }) => type === wanted || item?.type === wanted);

const codex: Headless = {
  args: ({ writable }) => ["exec", "--json", "--sandbox", "workspace-write", "--add-dir", writable],
  consult: (effort) => ({
    args: [
      ...["exec", "--json", "--sandbox", "read-only", "--ephemeral", "--skip-git-repo-check"],
      ...[
        "approval_policy=never",
        "features.shell_tool=false",
        "features.multi_agent=false",
        "features.apps=false",
        "features.hooks=false",
        "web_search=disabled",
      ].flatMap((setting) => ["-c", setting]),
      ...(effort ? ["-c", `model_reasoning_effort=${effort}`] : []),
    ],
  }),
  ending(printed) {
    if (printed.status || !lastEvent(printed, "turn.completed")) {
      const failed = failure(lastEvent(printed, "turn.failed")?.error?.message, printed);
      // It has only prose for an error, with the provider's reason in it.
      const cut = /reason: content_filter/.test(failed.text)
        ? "refused"
        : /reason: max_output/.test(failed.text)
          ? "truncated"
          : undefined;
      return { ...failed, cut };
    }
    return finished(lastEvent(printed, "agent_message")?.item.text);
  },
  usage(printed) {
    const { input_tokens, output_tokens } = lastEvent(printed, "turn.completed")?.usage ?? {};
    return { model: null, input_tokens: sum(input_tokens), output_tokens: sum(output_tokens), cost_usd: null };
  },
};

const GEMINI_QUOTA_STATUS = 173;

const gemini: Headless = {
  // In any other mode it has no shell without a terminal.
  args: () => ["--output-format", "json", "--approval-mode", "yolo"],
  consult: () => ({
    args: ["--output-format", "json", "--skip-trust", "--policy", "no-tools.toml"],
    files: { "no-tools.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 900\n' },
  }),
  ending(printed) {
    const { status, stdout, stderr } = printed;
    const { response, error } = jsonOf(status ? stderr.slice(stderr.lastIndexOf("\n{") + 1) : stdout);
    if (!status && !error && typeof response === "string") return finished(response);
    const cut = error?.type === "INVALID_STREAM" ? "empty" : undefined;
    return { ...failure(error?.message, printed, status === GEMINI_QUOTA_STATUS), cut };
  },
  usage({ stdout }) {
    const { models } = jsonOf(stdout).stats ?? {};
    const used = Object.values<{ tokens?: Record<string, unknown> }>(models ?? {}).map((model) => model?.tokens);
    return {
      model: modelsIn(models),
      input_tokens: sum(...used.map((tokens) => tokens?.prompt)),
      output_tokens: sum(...used.flatMap((tokens) => [tokens?.candidates, tokens?.thoughts])),
      cost_usd: null,
    };
  },
};

export const HEADLESS: Record<HookedHarness, Headless> = { claude, codex, gemini };
