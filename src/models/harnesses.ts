import type { HookedHarness } from "../core/harnesses.ts";

// How each harness is started without a terminal, and how its ending is read. The prompt goes on standard input.

export interface Permissions {
  /** The tools to approve in advance, as definitions name them. Null for the shell, edits and Vouch's own. */
  tools: string[] | null;
  /** A folder outside the worktree that its commands must be able to write to. */
  writable: string;
}

export interface Printed {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** `text` is the agent's last message, or else what went wrong. */
export interface Ending {
  outcome: "finished" | "usage-limit" | "failed";
  text: string;
}

interface Headless {
  args(permissions: Permissions): string[];
  ending(printed: Printed): Ending;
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

const claude: Headless = {
  args({ tools }) {
    const named = tools?.includes("tool:*") ? null : tools?.map((tool) => tool.slice("tool:".length));
    const allowed = [...(named ?? ["Bash"]), "Bash(vouch:*)", "mcp__vouch"];
    return ["-p", "--output-format", "json", "--allowedTools", allowed.join(","), "--permission-mode", "acceptEdits"];
  },
  ending(printed) {
    // Its `subtype` says "success" even for an error.
    const { is_error, result, api_error_status } = jsonOf(printed.stdout);
    return printed.status === 0 && !is_error ? finished(result) : failure(result, printed, api_error_status === 429);
  },
};

const codex: Headless = {
  args: ({ writable }) => ["exec", "--json", "--sandbox", "workspace-write", "--add-dir", writable],
  ending(printed) {
    const events = printed.stdout.split("\n").map(jsonOf);
    const failed = events.findLast(({ type }) => type === "turn.failed");
    if (printed.status !== 0 || failed) return failure(failed?.error?.message, printed);
    return finished(events.findLast(({ item }) => item?.type === "agent_message")?.item.text);
  },
};

const GEMINI_QUOTA_STATUS = 173;

const gemini: Headless = {
  // In any other mode it has no shell without a terminal.
  args: () => ["--output-format", "json", "--approval-mode", "yolo"],
  ending(printed) {
    const { status, stdout, stderr } = printed;
    const { response, error } = jsonOf(status === 0 ? stdout : stderr.slice(stderr.lastIndexOf("\n{") + 1));
    return status === 0 && !error
      ? finished(response)
      : failure(error?.message, printed, status === GEMINI_QUOTA_STATUS);
  },
};

export const HEADLESS: Record<HookedHarness, Headless> = { claude, codex, gemini };
