import { operations } from "../vouch.ts";
import type { AnyCommand } from "./command.ts";
import { COMMAND_GROUPS, COMMANDS, OWN_COMMANDS } from "./commands.ts";
import { type Flag, flagsOf, GLOBAL_FLAGS } from "./flags.ts";
import { unknownCommand } from "./parse.ts";
import { columns } from "./render/layout.ts";

const summaryOf = (command: AnyCommand) => command.summary ?? operations[command.operation].summary;

const flagRows = (flags: Flag[]) => columns(flags.map(({ usage, help }) => [`  ${usage}`, help]));

export function help(name: string | undefined): string[] {
  if (name === undefined || name === "help") return overview();
  const own = OWN_COMMANDS.get(name);
  if (own) return [`${own}.`, "", `Usage: vouch ${name}`];
  const family = [...COMMANDS].filter(([known]) => known === name || known.startsWith(`${name} `));
  if (family.length === 0) throw unknownCommand(name);
  return family.flatMap(([known, command], index) => [...(index > 0 ? [""] : []), ...commandHelp(known, command)]);
}

function commandHelp(name: string, command: AnyCommand): string[] {
  const flags = flagsOf(command);
  const takesText = /TEXT|TITLE/.test(command.usage) || flags.some(({ value }) => value === "TEXT");
  return [
    `${summaryOf(command)}.`,
    "",
    `Usage: vouch ${name} ${command.usage}`.trimEnd(),
    ...(flags.length > 0 ? ["", ...flagRows(flags)] : []),
    ...(command.usage.startsWith("[ID]") ? ["", "Without an ID, it is the task that you hold."] : []),
    ...(takesText ? ["", "Text may be @file, or - for standard input."] : []),
    "",
    `Example: ${command.example}`,
  ];
}

function overview(): string[] {
  const firstSentence = (text: string) => text.split(". ")[0] ?? "";
  const rows = Object.entries(COMMAND_GROUPS).flatMap(([group, commands]) =>
    Object.entries(commands).map(([name, command], index) => [
      index === 0 ? group : "",
      name,
      firstSentence(summaryOf(command)),
    ]),
  );
  return [
    'Vouch keeps tasks, and binds each "done" to the evidence for it.',
    "",
    "Usage: vouch COMMAND [--help]",
    "",
    ...columns([...rows, ...[...OWN_COMMANDS].map(([name, summary]) => ["", name, summary])]),
    "",
    ...flagRows(GLOBAL_FLAGS),
    "",
    "Exit status: 0 yes, 1 no (a check did not pass, a task is not verified), 2 refused.",
  ];
}
