// Help and shell completion, both made from the commands' declarations.

import { grouped, someOf, unique } from "../../util/text/text.ts";
import { BUILTIN_COMMANDS } from "../command-spec/builtin-commands.ts";
import { type LoadedCommand, usageOf } from "../command-spec/command-spec.ts";
import { builtinFlags, type Flag, flagsOf, GLOBAL_FLAGS, trailFlagsOf } from "../command-spec/flags.ts";
import { COMMAND_GROUPS, type Commands, firstWord, loadCommands } from "../commands/index.ts";
import { columns } from "../output/output.ts";
import { unknownCommand } from "../parser/parser.ts";

export const commandSummary = (command: LoadedCommand) => command.summary ?? command.declaration.summary;

const flagRows = (flags: Flag[]) => columns(flags.map(({ usage, help }) => [`  ${usage}`, help]));

export async function help(name: string | undefined): Promise<string[]> {
  if (name === undefined || name === "help") return overview();
  if (name === "all") return summaries(await loadCommands());
  if (name === "trail") return trailHelp();
  const own = BUILTIN_COMMANDS.get(name);
  if (own) {
    const usage = `Usage: vouch ${name} ${own.usage ?? ""}`.trimEnd();
    return [
      `${own.summary}.`,
      "",
      usage,
      ...(own.flags ? ["", ...flagRows(builtinFlags(own))] : []),
      "",
      `Example: ${own.example}`,
    ];
  }
  const family = [...(await loadCommands([firstWord(name)]))].filter(
    ([known]) => known === name || known.startsWith(`${name} `),
  );
  if (family.length === 0) throw unknownCommand(name);
  if (family.length > MAX_EXPLAINED) return familyOverview(name, family);
  return family.flatMap(([known, command], index) => [...(index > 0 ? [""] : []), ...commandHelp(known, command)]);
}

/** A family with more members than this is listed, not explained in full. */
const MAX_EXPLAINED = 5;

function familyOverview(name: string, family: [string, LoadedCommand][]): string[] {
  const rows = family.map(([known, command]) => [
    `  ${known.slice(name.length + 1)} ${command.usage}`,
    commandSummary(command).split(". ")[0] ?? "",
  ]);
  return [
    `${FAMILIES[name]}.`,
    "",
    `Usage: vouch ${name} ${family[0]?.[1].taskFirst ? "[ID] " : ""}SUBCOMMAND`,
    "",
    ...columns(rows),
    "",
    `For one of them: vouch ${name} SUBCOMMAND --help`,
  ];
}

function commandHelp(name: string, command: LoadedCommand): string[] {
  // `done` lists the trail flags, since a handoff is mostly its trail. Other writes point to `help trail`.
  const [trail, isHandoff] = [trailFlagsOf(command), name === "done"];
  const flags = [...flagsOf(command), ...(isHandoff ? trail : [])];
  const takesText = /TEXT|TITLE|JSON/.test(command.usage) || flags.some(({ value }) => value === "TEXT");
  return [
    `${commandSummary(command)}.`,
    "",
    `Usage: ${usageOf(name, command)}`,
    ...(flags.length > 0 ? ["", ...flagRows(flags)] : []),
    ...(command.usage.startsWith("[ID]") || command.taskFirst
      ? ["", "Without an ID, it is the task that you hold."]
      : []),
    ...(takesText ? ["", "Text and JSON may be @file, or - for standard input."] : []),
    ...(trail.length > 0 && !isHandoff
      ? ["", "It takes --why, --ref and the rest of a trail: see vouch help trail."]
      : []),
    "",
    `Example: ${command.example}`,
  ];
}

async function trailHelp(): Promise<string[]> {
  const done = (await loadCommands(["done"])).get("done") as LoadedCommand;
  return [
    "Every write takes a trail: your word on what it did and why, which search finds and nothing counts as proof.",
    "",
    ...flagRows(trailFlagsOf(done)),
    "",
    'Correct one, without repeating its write, with: vouch share --amend report:3 --why "…"',
  ];
}

/** A family of commands has one row, which names its members. */
function overviewRows(words: string[], commands: Commands): string[][] {
  const membersOf = grouped([...commands.keys()], firstWord);
  return words.map((name) => {
    const command = commands.get(name);
    const members = unique(membersOf(name).map((member) => member.split(" ")[1] ?? ""));
    return [
      name,
      command
        ? (commandSummary(command).split(". ")[0] ?? "")
        : `${FAMILIES[name]}: ${someOf(members, members.length, MAX_EXPLAINED)}`,
    ];
  });
}

const FAMILIES: Record<string, string> = {
  work: "A task's decisions and deliverable, with their sources",
  chronicle: "The dated record of what happened",
  asset: "Files that the ledger keeps",
  poll: "Have people pick an option",
  event: "Have people agree on a time",
  space: "Separate boards for projects or teams",
  definition: "What a kind of work needs and may touch",
  review: "A model's judgment, kept while it is true",
  sync: "Keep tasks in step with GitHub's issues",
  token: "Who may reach the server",
  config: "Gates, policies, groups, clearances and budgets",
};

const builtinsIn = grouped([...BUILTIN_COMMANDS], ([, { group }]) => group as string);

/** Each group, with the name and summary of each command or family in it. */
export function groupedSummaries(commands: Commands): [string, string[][]][] {
  return Object.entries(COMMAND_GROUPS).map(([group, words]) => [
    group,
    [...overviewRows(Object.keys(words), commands), ...builtinsIn(group).map(([name, { summary }]) => [name, summary])],
  ]);
}

/** The commands that do the main job, in the order in which one comes to need them. */
const MAIN_COMMANDS = [
  ["check [BRANCH]", "Say whether a branch can be merged. It needs no set-up"],
  ["init", "Find the project's checks, and create its ledger"],
  ["setup", "Connect the coding agents that are installed"],
  ["add TITLE", "File a task"],
  ["next", "Take the next task that is ready"],
  ["run", "Run its checks, and record what they showed"],
  ["status", "Say whether its proof still holds"],
  ["done -m TEXT", "Hand it off"],
  ["catch-up", "List what waits for you, the worst first"],
  ["show ID", "Read a task, with its proof and its story"],
  ["approve ID", "Accept a handoff. To send it back: reject ID"],
  ["land", "Merge the verified tasks, if they pass together"],
  ["serve", "Open the live board"],
];

/** The overview fits 24 lines of 80 columns. */
function overview(): string[] {
  return [
    'Vouch keeps tasks, and binds each "done" to the evidence for it.',
    "",
    ...columns(MAIN_COMMANDS.map(([usage, summary = ""]) => [`  vouch ${usage}`, summary])),
    "",
    "vouch help all lists the rest, such as search, notes, cited work and doc review.",
    "vouch COMMAND --help explains one.",
    "Add --json to any. Exit status: 0 yes, 1 no (such as not verified), 2 refused.",
  ];
}

function summaries(commands: Commands): string[] {
  const rows = groupedSummaries(commands).flatMap(([group, rows]) =>
    rows.map((row, index) => [index ? "" : group, ...row]),
  );
  return [...columns(rows), "", "Every command takes:", ...flagRows(GLOBAL_FLAGS)];
}
