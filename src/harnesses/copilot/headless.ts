import { join } from "node:path";
import { type Environment, homeOf } from "../../system/environment/environment.ts";
import { textOrEmpty } from "../../system/files/files.ts";
import { failure, finished, type Headless, jsonLinesOf, jsonOf, modelsIn, sum } from "../interface/headless.ts";

const HEADLESS = ["--output-format", "json", "--no-ask-user"];

/** Copilot has no switch for all MCP servers. */
function withoutServers(env: Environment): string[] {
  const file = join(env.COPILOT_HOME || join(homeOf(env), ".copilot"), "mcp-config.json");
  return Object.keys(jsonOf(textOrEmpty(file)).mcpServers ?? {}).map((name) => `--disable-mcp-server=${name}`);
}

export const headless: Headless = {
  args: () => [...HEADLESS, "--allow-all-tools"],
  stateFolders: () => [
    {
      program: "copilot",
      usual: ".copilot",
      variable: "COPILOT_HOME",
      working: ["session-state", "session-store", "logs", "command-history", "settings.json.lock"],
    },
  ],
  usageFlag: "--usage-output-file",
  consult: (effort, env) => ({
    args: [
      ...HEADLESS,
      // An empty list would mean every tool.
      ...["--available-tools=none", "--deny-tool=shell", "--deny-tool=write", "--no-custom-instructions"],
      ...["--disable-builtin-mcps", ...withoutServers(env)],
      ...(effort ? ["--reasoning-effort", effort] : []),
    ],
  }),
  result(printed) {
    const events = jsonLinesOf(printed.stdout).filter(({ agentId }) => agentId === undefined);
    const dataOf = (wanted: string) => events.filter(({ type }) => type === wanted).map(({ data }) => data);
    const answers = dataOf("assistant.message").filter((message) => !message?.toolRequests?.length);
    if (printed.status || events.findLast(({ type }) => type === "result")?.exitCode !== 0) {
      const error = dataOf("session.error").at(-1);
      const cut = answers.at(-1)?.content === "" ? "empty" : undefined;
      return { ...failure(error?.message, printed, error?.statusCode === 429), cut };
    }
    // Copilot has the model go on with an answer that was cut off, and prints only the last turn's part of it.
    const isCut = dataOf("assistant.turn_start").length > dataOf("assistant.message").length;
    return { ...finished(answers.at(-1)?.content), cut: isCut ? "truncated" : undefined };
  },
  usage({ usageReport = "" }) {
    const { modelMetrics } = jsonOf(usageReport);
    const used = Object.values<{ usage?: Record<string, unknown> }>(modelMetrics ?? {}).map((model) => model?.usage);
    return {
      model: modelsIn(modelMetrics),
      input_tokens: sum(...used.map((usage) => usage?.inputTokens)),
      output_tokens: sum(...used.map((usage) => usage?.outputTokens)),
      cost_usd: null,
    };
  },
};
