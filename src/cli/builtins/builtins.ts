// Runs the commands that call no operation, such as `serve` and `mcp`.

import type { VouchOptions } from "../../app/app.ts";
import { HOOKED_HARNESSES } from "../../harnesses/index.ts";
import { processStdio, STDOUT } from "../../system/process/stdio.ts";
import { jsonLine } from "../../util/text/escape.ts";
import { didYouMean, quoted } from "../../util/text/text.ts";
import type { Invocation } from "../command-spec/command-spec.ts";
import { type CommandLine, usageError } from "../parser/parser.ts";
import { readCommand } from "../parser/read-command.ts";

export async function runBuiltin(
  line: CommandLine,
  options: VouchOptions,
  invocation: Invocation,
  json: boolean,
): Promise<number> {
  const { env, stdio = processStdio, version } = invocation;
  const [first, second] = line.positionals;
  if (line.name === "completion") {
    const text = await (await import("../help/shell-completion.ts")).completion(first, line.positionals.slice(1));
    stdio.print(STDOUT, json ? jsonLine({ completion: text }) : text);
    return 0;
  }
  const unexpected = line.name === "hook" ? second : first;
  if (unexpected !== undefined)
    throw usageError(`Unexpected argument ${quoted(unexpected)}.`, `See: vouch ${line.name} --help`);

  if (line.name === "hook") {
    const hook = (await import("./hook.ts")).hookFor(first);
    if (!hook)
      throw usageError(`There are no hooks for ${quoted(first ?? "")}.`, didYouMean(first ?? "", HOOKED_HARNESSES));
    return hook({ env, as: options.as });
  }
  if (line.name === "mcp") {
    const tools = line.global("--tools") ?? "default";
    if (tools !== "default" && tools !== "all")
      throw usageError(`--tools cannot be ${quoted(tools)}.`, "Use default or all.");
    await (await import("../../mcp/serve-stdio.ts")).serveOnStdio(options, { version, tools, readCommand });
  } else if (line.name === "serve")
    await (await import("./serve.ts")).serveUntilStopped(line, options, invocation, { json });
  else await (await import("./run-demo.ts")).runDemo(line, invocation, json);
  return 0;
}
