import type { AnyCommand } from "../command.ts";
import { DATA_COMMANDS } from "./data-commands.ts";
import { DEFINITION_COMMANDS } from "./definition-commands.ts";
import { HARNESS_COMMANDS } from "./harness.ts";
import { KNOWLEDGE_GROUPS } from "./knowledge.ts";
import { REVIEW_COMMANDS } from "./review-commands.ts";
import { TASK_GROUPS } from "./tasks.ts";
import { TEAM_COMMANDS } from "./team.ts";
import { WORK_GROUPS } from "./work.ts";

const { "Set-up": setUp = {}, ...taskGroups } = TASK_GROUPS;

/** The command line, grouped as help shows it. */
export const COMMAND_GROUPS: Record<string, Record<string, AnyCommand>> = {
  ...taskGroups,
  ...KNOWLEDGE_GROUPS,
  ...WORK_GROUPS,
  Definitions: DEFINITION_COMMANDS,
  Review: REVIEW_COMMANDS,
  Agents: HARNESS_COMMANDS,
  Team: TEAM_COMMANDS,
  Data: DATA_COMMANDS,
  "Set-up": setUp,
};

export const COMMANDS = new Map(Object.values(COMMAND_GROUPS).flatMap(Object.entries<AnyCommand>));

export interface OwnCommand {
  group: "Agents" | "Team" | "Set-up";
  summary: string;
  usage?: string;
  example: string;
  /** Each flag as help shows it, with its help text. */
  flags?: Record<string, string>;
}

/** Commands that are the CLI's own and call no operation. */
export const OWN_COMMANDS = new Map<string, OwnCommand>([
  [
    "mcp",
    {
      group: "Agents",
      example: "vouch mcp --tools all",
      summary: "Serve the Model Context Protocol on standard input and output",
      flags: { "--tools WHICH": "`all` lists every operation as a tool of its own" },
    },
  ],
  [
    "hook",
    {
      group: "Agents",
      example: "vouch hook claude < payload.json",
      summary: "Answer a harness's hook, whose payload is on standard input",
      usage: "HARNESS",
    },
  ],
  [
    "serve",
    {
      group: "Team",
      example: "vouch serve --port 8080",
      summary: "Serve the ledger to a team, with the live board",
      flags: {
        "--port N": "The port (default: 7420; 0 for any that is free)",
        "--host ADDRESS": "The address to listen on (default: 127.0.0.1)",
        "--url URL": "Where people reach it, if through a proxy",
        "--rate N": "How many requests a second one token may make (default: 100)",
        "--no-link": "Print no sign-in link",
      },
    },
  ],
  [
    "demo",
    {
      group: "Set-up",
      example: "vouch demo --serve",
      summary: "Play a first task for real, in a temporary repository",
      flags: { "--serve": "Open the board on a small project instead", "--port N": "The port for that" },
    },
  ],
  [
    "completion",
    {
      group: "Set-up",
      summary: "Print the script that has bash, zsh or fish complete commands, flags and fixed choices",
      usage: "SHELL",
      example: `echo 'eval "$(vouch completion bash)"' >> ~/.bashrc`,
    },
  ],
  [
    "help",
    {
      group: "Set-up",
      summary: "Explain a command, or with `all` sum up each",
      usage: "[COMMAND]",
      example: "vouch help done",
    },
  ],
]);
