// The registry of commands. A feature's commands and renderers load when one of them is typed.

import { loadOperation } from "../../app/operations.ts";
import type { Lazy } from "../../core/lazy.ts";
import type { AnyCommand, LoadedCommand } from "../command-spec/command-spec.ts";

type Feature = Lazy<{ COMMANDS: Record<string, AnyCommand> }>;

const attest: Feature = () => import("./attest/index.ts");
const catchingUp: Feature = () => import("./inbox/index.ts");
const definitions: Feature = () => import("./definitions/index.ts");
const harness: Feature = () => import("./agents/index.ts");
const imports: Feature = () => import("./import/index.ts");
const review: Feature = () => import("./review/index.ts");
const sources: Feature = () => import("./sources/index.ts");
const talk: Feature = () => import("./talk/index.ts");
const tasks: Feature = () => import("./tasks/index.ts");
const team: Feature = () => import("./team/index.ts");
const transfer: Feature = () => import("./transfer/index.ts");
const work: Feature = () => import("./work/index.ts");

/** The first word of each command, with the feature that declares it, grouped and ordered as help shows them. */
export const COMMAND_GROUPS: Record<string, Record<string, Feature>> = {
  Board: { add: tasks, edit: tasks, list: tasks, ready: tasks, board: tasks, show: tasks, note: tasks },
  Working: { start: tasks, next: tasks, run: tasks, status: tasks, done: tasks },
  Stopping: { release: tasks, block: tasks, fail: tasks, cancel: tasks, archive: tasks },
  Answering: { accept: tasks, decline: tasks, diff: tasks, approve: tasks, recheck: tasks, reject: tasks },
  "Catching up": {
    "catch-up": catchingUp,
    inbox: catchingUp,
    mentions: catchingUp,
    ack: catchingUp,
    listen: catchingUp,
    feed: catchingUp,
    search: catchingUp,
  },
  Sources: {
    share: sources,
    revise: sources,
    dispute: sources,
    retire: sources,
    impact: sources,
    chronicle: sources,
    asset: sources,
  },
  Talking: { say: talk, pin: talk, poll: talk, event: talk, confirm: talk, doc: talk, space: talk },
  "Task work": { work, calc: work },
  Definitions: { definition: definitions, admit: definitions, retry: definitions, worker: definitions },
  Review: { review },
  Agents: { setup: harness, doctor: harness, contract: harness, verify: harness, coach: harness },
  Team: { connect: team, whoami: team, token: team },
  Data: { import: imports, export: transfer, backup: transfer, erase: transfer, attest },
  "Set-up": { init: tasks, config: tasks },
};

export const FIRST_WORDS = new Map(Object.values(COMMAND_GROUPS).flatMap(Object.entries<Feature>));

export const firstWord = (name: string): string => name.split(" ")[0] ?? "";

/** The commands that start with this word, by their whole names. */
export async function loadFamily(word: string): Promise<Map<string, AnyCommand>> {
  const feature = await FIRST_WORDS.get(word)?.();
  return new Map(Object.entries(feature?.COMMANDS ?? {}).filter(([name]) => firstWord(name) === word));
}

export async function withOperation(command: AnyCommand): Promise<LoadedCommand> {
  return { ...command, declaration: await loadOperation(command.operation) };
}

export type Commands = ReadonlyMap<string, LoadedCommand>;

/** For help and completion: every command that starts with one of these words, with its operation. */
export async function loadCommands(words: Iterable<string> = FIRST_WORDS.keys()): Promise<Commands> {
  const commands = new Map<string, LoadedCommand>();
  for (const word of words)
    for (const [name, command] of await loadFamily(word)) commands.set(name, await withOperation(command));
  return commands;
}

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
