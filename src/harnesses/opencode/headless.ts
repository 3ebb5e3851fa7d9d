import { join } from "node:path";
import { configHome } from "../../system/environment/environment.ts";
import { failure, finished, type HarnessOutput, type Headless, jsonLinesOf, sum } from "../interface/headless.ts";

// Without a title it would ask the model for one, and leave that call out of what it reports.
const RUN = ["run", "--format", "json", "--title", "Vouch"];

/** An agent's own permissions come after the user's, and so overrule them. */
const NO_TOOLS = { agent: { "vouch-question": { mode: "primary", permission: { "*": "deny" } } }, share: "disabled" };

const CUTS: Readonly<Record<string, "truncated" | "refused">> = { length: "truncated", "content-filter": "refused" };

const eventsOf = ({ stdout }: HarnessOutput, wanted: string) =>
  jsonLinesOf(stdout).filter(({ type }) => type === wanted);

export const headless: Headless = {
  // It allows commands and edits in the project by default, and refuses whatever it would have to ask about.
  args: () => RUN,
  stateFolders: (cwd, env) => [
    {
      program: "opencode",
      usual: join(env.XDG_DATA_HOME || ".local/share", "opencode"),
      working: ["opencode", "log", "snapshot", "repos", "tool-output", "storage", "plans"],
      kept: ["auth.json"],
    },
    { program: "opencode", usual: join(env.XDG_STATE_HOME || ".local/state", "opencode"), working: ["locks"] },
    { program: "opencode", usual: join(configHome(env), "opencode"), working: [".gitignore"] },
    // It does not start unless it can write that file beside the project's settings.
    { program: "opencode", usual: join(cwd, ".opencode"), working: [".gitignore"] },
  ],
  consult: (effort) => ({
    args: [...RUN, "--agent", "vouch-question", ...(effort ? ["--variant", effort] : [])],
    // Outside a repository it would look for settings in every folder above.
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(NO_TOOLS), OPENCODE_DISABLE_PROJECT_CONFIG: "1" },
  }),
  result(printed) {
    const step = eventsOf(printed, "step_finish").at(-1)?.part;
    const error = eventsOf(printed, "error").at(-1)?.error?.data;
    const cut = CUTS[step?.reason];
    if (printed.status || error || !step)
      return { ...failure(error?.message, printed, error?.statusCode === 429), cut };
    const texts = eventsOf(printed, "text").filter(({ part }) => part?.messageID === step.messageID);
    return { ...finished(texts.map(({ part }) => part?.text).join("\n")), cut };
  },
  usage(printed) {
    const steps = eventsOf(printed, "step_finish").map(({ part }) => part);
    const used = steps.map((step) => step?.tokens);
    return {
      model: null,
      input_tokens: sum(...used.flatMap((tokens) => [tokens?.input, tokens?.cache?.read, tokens?.cache?.write])),
      output_tokens: sum(...used.flatMap((tokens) => [tokens?.output, tokens?.reasoning])),
      // It reports 0 for a model whose price it does not know.
      cost_usd: sum(...steps.map((step) => step?.cost)) || null,
    };
  },
};
