import { join } from "node:path";
import { failure, finished, type Headless, jsonOf, modelsIn, sum } from "../interface/headless.ts";

const QUOTA_STATUS = 173;

export const headless: Headless = {
  // In any other approval mode, a headless Gemini has no shell tool.
  args: () => ["--output-format", "json", "--approval-mode", "yolo"],
  stateFolders: (_, { GEMINI_CLI_HOME }) => [
    {
      program: "gemini",
      usual: join(GEMINI_CLI_HOME ?? "", ".gemini"),
      working: ["tmp", "history", "projects.json", "installation_id", "state.json"],
      kept: ["oauth_creds.json"],
    },
  ],
  consult: () => ({
    args: ["--output-format", "json", "--skip-trust", "--policy", "no-tools.toml"],
    files: { "no-tools.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 900\n' },
  }),
  result(printed) {
    const { status, stdout, stderr } = printed;
    const { response, error } = jsonOf(status ? stderr.slice(stderr.lastIndexOf("\n{") + 1) : stdout);
    if (!status && !error && typeof response === "string") return finished(response);
    const cut = error?.type === "INVALID_STREAM" ? "empty" : undefined;
    return { ...failure(error?.message, printed, status === QUOTA_STATUS), cut };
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
