import type { AnyCommand } from "../command.ts";
import { DEFINITION_COMMANDS } from "./definition-commands.ts";
import { HARNESS_COMMANDS } from "./harness.ts";
import { KNOWLEDGE_GROUPS } from "./knowledge.ts";
import { TASK_GROUPS } from "./tasks.ts";
import { WORK_GROUPS } from "./work.ts";

const { "Set-up": setUp = {}, ...taskGroups } = TASK_GROUPS;

/** The command line, grouped as help shows it. */
export const COMMAND_GROUPS: Record<string, Record<string, AnyCommand>> = {
  ...taskGroups,
  ...KNOWLEDGE_GROUPS,
  ...WORK_GROUPS,
  Definitions: DEFINITION_COMMANDS,
  Agents: HARNESS_COMMANDS,
  "Set-up": setUp,
};

export const COMMANDS = new Map(Object.values(COMMAND_GROUPS).flatMap(Object.entries<AnyCommand>));

export interface OwnCommand {
  summary: string;
  usage?: string;
  /** Each flag as help shows it, with its help text. */
  flags?: Record<string, string>;
}

/** Commands that are the CLI's own and call no operation. */
export const OWN_COMMANDS = new Map<string, OwnCommand>([
  [
    "mcp",
    {
      summary: "Serve the Model Context Protocol on standard input and output",
      flags: { "--tools WHICH": "`all` lists every operation as a tool of its own" },
    },
  ],
  ["hook", { summary: "Answer a harness's hook, whose payload is on standard input", usage: "HARNESS" }],
  ["demo", { summary: "Play a first task for real, in a temporary repository" }],
  ["help", { summary: "Explain a command", usage: "[COMMAND]" }],
]);
