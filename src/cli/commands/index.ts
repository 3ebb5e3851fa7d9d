import type { AnyCommand } from "../command.ts";
import { KNOWLEDGE_GROUPS } from "./knowledge.ts";
import { TASK_GROUPS } from "./tasks.ts";
import { WORK_GROUPS } from "./work.ts";

const { "Set-up": setUp = {}, ...taskGroups } = TASK_GROUPS;

/** The command line, grouped as help shows it. */
export const COMMAND_GROUPS: Record<string, Record<string, AnyCommand>> = {
  ...taskGroups,
  ...KNOWLEDGE_GROUPS,
  ...WORK_GROUPS,
  "Set-up": setUp,
};

export const COMMANDS = new Map(Object.values(COMMAND_GROUPS).flatMap(Object.entries<AnyCommand>));

/** Commands that are the CLI's own and call no operation. */
export const OWN_COMMANDS = new Map([
  ["demo", "Play a first task for real, in a temporary repository"],
  ["help", "Explain a command"],
]);
