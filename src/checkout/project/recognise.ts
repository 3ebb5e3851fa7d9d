import { basename } from "node:path";
import { split } from "shlex";
import { type CommandSort, sortsShowing } from "../../core/task/contract.ts";
import { anyOf, ECOSYSTEMS } from "../../ecosystems/index.ts";
import type { Ecosystem } from "../../ecosystems/interface/interface.ts";

const COMMANDS = ECOSYSTEMS.flatMap(({ commands }) => commands ?? []);

const LAUNCHER = new RegExp(`^${anyOf(({ commands }) => commands?.launchers)} `);

const TOOL_PATH = new RegExp(anyOf(({ commands }) => commands?.toolPaths, /(^|[\\/])bin[\\/][^\\/]+$/));

const testCommandsOf = ({ commands, runners = [] }: Ecosystem) =>
  [commands?.tests ?? [], ...runners.map(({ command }) => command ?? [])].flat();

const startsWith = (command: string) => new RegExp(`^${command}( |$)`);

const KNOWN: [CommandSort, RegExp][] = [
  ["tests", startsWith(anyOf(testCommandsOf))],
  ["types", startsWith(anyOf(({ commands }) => commands?.types))],
  ["lint", startsWith(anyOf(({ commands }) => commands?.lint, /git diff --check/))],
];

// A command of one ecosystem may pass its arguments on to a runner of another, so every flag counts for every command.

/** Arguments that name the whole project, or are a runner's usual verb. */
const WHOLE = new RegExp(`^${anyOf(({ commands }) => commands?.wholeSuite, /\.\/?|(\.\/)?(tests?|src)\/?|run|--/)}$`);

/** Flags that pick a part of the suite. A holder may have reason to choose one, but no such run counts by itself. */
const SELECTING_FLAG = new RegExp(
  `^${anyOf(({ commands }) => commands?.selectingFlags, /-C|--(filter|workspace|cwd|dir)/)}(=|$)`,
);

const VALUE_FLAGS = anyOf(({ commands }) => commands?.valueFlags, /-j|--(color|format|jobs|timeout)/);

/** Options whose value, as a word of its own, is no path or name to select by. */
const OPTION_VALUE = new RegExp(`(?<![^ ])(${VALUE_FLAGS}) \\S+`, "g");

const DEFEATING_FLAGS = anyOf(
  ({ commands }) => commands?.defeatingFlags,
  /-[hu]|--(help|version|init|list\w*|dry-run|skip|ignore|exclude|update\w*)/,
);

/** Flags with which a recognised program checks nothing, passes over what fails, or hides its failure. */
const DEFEATING_FLAG = new RegExp(`^${DEFEATING_FLAGS}(=|$)`);

const withoutQuietFlags = (argv: readonly string[]) =>
  COMMANDS.reduce((words, commands) => commands.withoutQuietFlags?.(words) ?? words, argv);

/** A command as one line, from the program that does the work. Undefined for a script that is only named like a tool. */
export function plainLine(argv: readonly string[]): string | undefined {
  const [program = "", ...args] = withoutQuietFlags(argv);
  if (/[\\/]/.test(program) && !TOOL_PATH.test(program)) return undefined;
  let line = [basename(program).replace(/\.(exe|cmd)$/i, ""), ...args].join(" ");
  while (LAUNCHER.test(line)) line = line.replace(LAUNCHER, "");
  return line;
}

/** Whether a command line is a direct call of a known test runner, linter or type checker. */
export function recogniseCommand(argv: readonly string[]): CommandSort | undefined {
  const line = plainLine(argv) ?? "";
  return KNOWN.find(([, pattern]) => pattern.test(line))?.[0];
}

/** The argument by which a recognised command checks only a part of the project, or nothing. */
export function narrowingOf(argv: readonly string[]): string | undefined {
  const line = plainLine(argv) ?? "";
  const known = KNOWN.find(([, pattern]) => pattern.test(line))?.[1];
  // `test:unit` is a part of what `test` would run.
  const part = /^\w+( run)? ([\w-]+:\S+)/.exec(line)?.[2];
  const words = known ? line.replace(known, "").replace(OPTION_VALUE, "$1").split(" ").filter(Boolean) : [];
  return (
    part ??
    defeatingFlag(argv) ??
    words.find((word) => (word.startsWith("-") && word !== "--" ? SELECTING_FLAG.test(word) : !WHOLE.test(word)))
  );
}

/** Whether two commands are spellings of the same one. */
export function isSameCommand(a: readonly string[], b: readonly string[]): boolean {
  const spelt = (argv: readonly string[]) =>
    COMMANDS.reduce((words, { canonical }) => canonical?.(words) ?? words, withoutQuietFlags(argv)).join("\0");
  return spelt(a) === spelt(b);
}

function defeatingFlag(argv: readonly string[]): string | undefined {
  return argv.find((word) => DEFEATING_FLAG.test(word) || COMMANDS.some(({ defeats }) => defeats?.(word, argv)));
}

/** Why a reviewer must look at a command that the holder chose, or undefined if it needs no review. */
export function doubtAboutCommand(argv: readonly string[], check: string): string | undefined {
  const sort = recogniseCommand(argv);
  if (!sort) return "is not a recognised test, lint or type-check command";
  if (!sortsShowing(check).includes(sort)) return `may not show what "${check}" stands for`;
  const flag = defeatingFlag(argv);
  return flag && `narrows or disarms its check with ${flag}`;
}

/** The words of a command line. A line that ends inside quotes has none. */
export function wordsOf(line: string): string[] {
  try {
    return split(line);
  } catch {
    return [];
  }
}
