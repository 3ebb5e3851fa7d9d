// The registry of commands. A feature's commands and renderers load when one of them is typed.

import { loadOperation } from "../../app/operations.ts";
import type { Lazy } from "../../util/lazy/lazy.ts";
import type { AnyCommand, LoadedCommand } from "../command-spec/command-spec.ts";

type Feature = Lazy<{ COMMANDS: Record<string, AnyCommand> }>;

const agents: Feature = () => import("./agents/index.ts");
const attest: Feature = () => import("./attest/index.ts");
const check: Feature = () => import("./check/index.ts");
const definitions: Feature = () => import("./definitions/index.ts");
const imports: Feature = () => import("./import/index.ts");
const inbox: Feature = () => import("./inbox/index.ts");
const landing: Feature = () => import("./landing/index.ts");
const proof: Feature = () => import("./proof/index.ts");
const review: Feature = () => import("./doc-review/index.ts");
const search: Feature = () => import("./search/index.ts");
const settings: Feature = () => import("./settings/index.ts");
const show: Feature = () => import("./show/index.ts");
const sources: Feature = () => import("./sources/index.ts");
const spaces: Feature = () => import("./spaces/index.ts");
const sync: Feature = () => import("./sync/index.ts");
const talk: Feature = () => import("./talk/index.ts");
const tasks: Feature = () => import("./tasks/index.ts");
const team: Feature = () => import("./team/index.ts");
const transfer: Feature = () => import("./transfer/index.ts");
const work: Feature = () => import("./work/index.ts");
const worker: Feature = () => import("./worker/index.ts");

/** The first word of each command, with the feature that declares it, grouped and ordered as help shows them. */
export const COMMAND_GROUPS: Record<string, Record<string, Feature>> = {
  Board: { add: tasks, edit: tasks, list: tasks, ready: tasks, board: show, show, note: sources },
  Working: { start: tasks, next: tasks, run: proof, status: proof, done: tasks },
  Stopping: { release: tasks, block: tasks, fail: tasks, cancel: tasks, archive: tasks },
  Answering: {
    check,
    accept: tasks,
    decline: tasks,
    diff: proof,
    approve: check,
    land: landing,
    recheck: proof,
    reject: tasks,
  },
  "Catching up": {
    "catch-up": inbox,
    inbox,
    mentions: inbox,
    ack: inbox,
    listen: inbox,
    feed: show,
    search,
    blame: proof,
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
  Talking: { say: talk, pin: talk, poll: talk, event: talk, confirm: talk, doc: talk, space: spaces },
  "Task work": { work, calc: work },
  Definitions: { definition: definitions, admit: definitions, retry: definitions, worker },
  Review: { review },
  Agents: { setup: agents, doctor: agents, contract: agents, verify: agents, coach: agents },
  Team: { connect: team, whoami: team, token: team, sync },
  Data: { import: imports, export: transfer, backup: transfer, tidy: transfer, erase: transfer, attest },
  "Set-up": { init: settings, config: settings },
};

export const FIRST_WORDS = new Map(Object.values(COMMAND_GROUPS).flatMap(Object.entries<Feature>));

export const firstWord = (name: string): string => name.split(" ")[0] ?? "";

/** Loads the commands that start with this word, keyed by their whole names. */
export async function loadFamily(word: string): Promise<Map<string, AnyCommand>> {
  const feature = await FIRST_WORDS.get(word)?.();
  return new Map(Object.entries(feature?.COMMANDS ?? {}).filter(([name]) => firstWord(name) === word));
}

export async function withOperation(command: AnyCommand): Promise<LoadedCommand> {
  return { ...command, declaration: await loadOperation(command.operation) };
}

export type Commands = ReadonlyMap<string, LoadedCommand>;

/** Loads every command that starts with one of these words, with its operation, for help and completion. */
export async function loadCommands(words: Iterable<string> = FIRST_WORDS.keys()): Promise<Commands> {
  const commands = new Map<string, LoadedCommand>();
  for (const word of words)
    for (const [name, command] of await loadFamily(word)) commands.set(name, await withOperation(command));
  return commands;
}
