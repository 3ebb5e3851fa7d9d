import { failure, finished, type Headless, jsonOf, sum } from "../interface/headless.ts";

const PRINT = ["--print", "--output-format", "json"];

const NO_TOOLS = { permissions: { allow: [], deny: ["Shell(*)", "Read(**)", "Write(**)", "WebFetch(*)", "Mcp(*:*)"] } };

export const headless: Headless = {
  // Without `--force` it only proposes its edits.
  args: () => [...PRINT, "--force"],
  stateFolders: () => [
    { program: "cursor-agent", usual: ".cursor", variable: "CURSOR_CONFIG_DIR", working: ["chats", "projects"] },
  ],
  // The folder that is trusted here is the empty one that Vouch has made.
  consult: () => ({
    args: [...PRINT, "--mode", "ask", "--trust"],
    files: { ".cursor/cli.json": JSON.stringify(NO_TOOLS) },
  }),
  result(printed) {
    const { is_error, result } = jsonOf(printed.stdout);
    return !printed.status && is_error === false ? finished(result) : failure(result, printed);
  },
  usage({ stdout }) {
    const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = jsonOf(stdout).usage ?? {};
    const input_tokens = sum(inputTokens, cacheReadTokens, cacheWriteTokens);
    return { model: null, input_tokens, output_tokens: sum(outputTokens), cost_usd: null };
  },
};
