import type { CommandCall } from "../../mcp/tool-calls.ts";
import { readInput } from "./operation-input.ts";
import { parseCommandLine } from "./parser.ts";

/**
 * Finds the call that a command line stands for, so that MCP can say the same in its own terms. Nothing is validated
 * and no file is read, since the command may hold placeholders such as `ID` and `@FILE`.
 */
export async function readCommand(args: string[]): Promise<CommandCall | null> {
  const line = await parseCommandLine(args).catch(() => null);
  if (!line?.command) return null;
  const { operation, readsFiles } = line.command;
  if (readsFiles || line.global("--help") !== undefined) return { operation, input: null };
  const given = await readInput(line, line.command, (text) => text).catch(() => null);
  return { operation, input: given?.input ?? null };
}
