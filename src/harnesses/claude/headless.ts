import { failure, finished, type Headless, jsonOf, modelsIn, sum } from "../interface/headless.ts";

export const headless: Headless = {
  args({ tools, dollars }) {
    const named = tools?.includes("tool:*") ? null : tools?.map((tool) => tool.slice("tool:".length));
    const allowed = [...(named ?? ["Bash"]), "Bash(vouch:*)", "mcp__vouch"];
    return [
      ...["-p", "--output-format", "json", "--allowedTools", allowed.join(","), "--permission-mode", "acceptEdits"],
      ...(dollars === undefined ? [] : ["--max-budget-usd", Math.max(dollars, 1e-6).toFixed(6)]),
    ];
  },
  stateFolders(cwd) {
    const transcripts = `projects/${cwd.replace(/[^a-z\d]/gi, "-").slice(0, 200)}/`;
    return [
      {
        program: "claude",
        usual: ".claude",
        variable: "CLAUDE_CONFIG_DIR",
        working: [
          ...["projects", "session", "shell-snapshots", "todos", "tasks", "plans", "file-history", "history", "debug"],
          ...["statsig", "telemetry", "backups", "cache", "paste-cache", ".oauth_refresh", ".storage-write"],
        ],
        kept: [".credentials.json", transcripts],
        // Later sessions take what is there as their own notes.
        readOnly: [`${transcripts}memory`],
      },
    ];
  },
  temporaryVariable: "CLAUDE_CODE_TMPDIR",
  consult: (effort) => ({
    args: [
      ...["-p", "--output-format", "json", "--restricted", "--tools=", "--strict-mcp-config"],
      ...["--permission-mode", "dontAsk", "--no-session-persistence"],
      ...(effort ? ["--effort", effort] : []),
    ],
    // By default Claude would retry ten times, for three minutes.
    env: { CLAUDE_CODE_MAX_RETRIES: "1" },
  }),
  result(printed) {
    // Claude's `subtype` says "success" even for an error.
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
