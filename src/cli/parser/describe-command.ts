// Reads an agent's `vouch` command as the command line would, so that limits go by what its operation declares.

import { describeOperation } from "../../app/describe-call.ts";
import type { DescribedCall } from "../../core/operation/side-effects.ts";
import { processStdio } from "../../system/process/stdio.ts";
import { readInput, textReader } from "./operation-input.ts";
import { parseCommandLine } from "./parser.ts";

/** The commands without an operation that start nothing. */
const ONLY_PRINT = [undefined, "help", "completion"];

/** It throws if the command does not parse. */
export async function describeCommand(args: string[], cwd: string): Promise<DescribedCall> {
  const line = await parseCommandLine(args);
  const { command } = line;
  const name = `vouch ${line.name ?? ""}`.trim();
  const isHelp = (line.global("--help") ?? line.global("--version")) !== undefined;
  if (isHelp || (!command && ONLY_PRINT.includes(line.name))) return { name, act: null };
  if (!command) return { name, act: name, starts: "programs" };
  // The command's standard input is not at hand. It can only be text or JSON, and never names a file to write.
  const stdio = { ...processStdio, read: () => "{}" };
  const input = command.declaration.sideEffects
    ? (await readInput(line, command, textReader({ cwd, env: {}, stdio, json: false }))).input
    : command.fixed;
  return describeOperation(command.operation, input ?? {}, name);
}
