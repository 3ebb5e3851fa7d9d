import { quoted, someOf } from "../../util/text/text.ts";
import { coversTool } from "./definition.ts";

// Which tool calls the holder of a task with a definition may make.

/** What one held task allows. `halted` says why it allows nothing, and then the task may be nameless. */
export type Confinement =
  { task: string; definition: string; tools: string[]; scope: string[] | null } | { halted: string };

export interface ToolUse {
  /** The harness's name for the tool. */
  tool: string;
  /**
   * The names by which definitions know the tool. A definition must declare all of them, or else the harness's own
   * name.
   */
  aliases: string[];
  /** Where the call does nothing but use Vouch, these are the operations or commands that it uses. */
  own: string[] | null;
}

/** A harness needs these tools to load any other, including Vouch's. */
const TOOL_LOADERS = ["ToolSearch", "tool_search"];

/** The operations and commands that a halted holder may still use: to read, to report and to release the task. */
export const WHILE_HALTED = {
  operations: [
    ...["read", "task_status", "list_tasks", "ready_tasks", "list_definitions", "search", "impact", "work_show"],
    ...["catch_up", "work_inbox", "check_mentions", "listen", "get_config", "describe_operation"],
    ...["add_task_note", "share_context", "send_message", "acknowledge"],
    ...["set_status todo", "set_status blocked", "set_status failed", "reject_task"],
  ],
  commands: [
    ...["show", "status", "list", "ready", "board", "feed", "definition list", "search", "impact", "work show"],
    ...["catch-up", "inbox", "mentions", "listen", "config get", "help"],
    ...["note", "share", "say", "ack"],
    ...["release", "block", "fail", "decline"],
  ],
};

function isAllowedWhileHalted(act: string): boolean {
  const startsWith = (allowed: string) => `${act} `.startsWith(`${allowed} `);
  return WHILE_HALTED.operations.some(startsWith) || WHILE_HALTED.commands.some((name) => startsWith(`vouch ${name}`));
}

/** Why the call is denied, if it is. */
export function toolDenial(confinement: Confinement, { tool, aliases, own }: ToolUse): string | undefined {
  if (TOOL_LOADERS.includes(tool)) return undefined;
  if ("halted" in confinement) {
    if (own?.every(isAllowedWhileHalted)) return undefined;
    return `no tool is allowed, since ${confinement.halted}. You can still read, report and let go: vouch status, vouch note, vouch release.`;
  }
  const { task, definition, tools } = confinement;
  const isDeclared = (name: string) => coversTool(tools, `tool:${name}`);
  if (own || isDeclared(tool) || (aliases.length > 0 && aliases.every(isDeclared))) return undefined;
  const declared = tools.length > 0 ? someOf(tools, tools.length, 20) : "none";
  return `${quoted(tool)} is not among the tools that ${definition} declares for ${task}: ${declared}. You may also use vouch commands, with no pipe, variable or substitution.`;
}
