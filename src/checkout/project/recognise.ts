import { basename } from "node:path";
import { split } from "shlex";
import { type CommandCategory, categoriesProving } from "../../core/task/contract.ts";
import { anyPattern, ECOSYSTEMS } from "../../ecosystems/index.ts";
import type { Ecosystem } from "../../ecosystems/interface/interface.ts";

const COMMANDS = ECOSYSTEMS.flatMap(({ commands }) => commands ?? []);

const LAUNCHER = new RegExp(`^${anyPattern(({ commands }) => commands?.launchers)} `);

const TOOL_PATH = new RegExp(anyPattern(({ commands }) => commands?.toolPaths, /(^|[\\/])bin[\\/][^\\/]+$/));

const testCommandsOf = ({ commands, runners = [] }: Ecosystem) =>
  [commands?.tests ?? [], ...runners.map(({ command }) => command ?? [])].flat();

const startsWith = (command: string) => new RegExp(`^${command}( |$)`);

const TEST_COMMAND = startsWith(anyPattern(testCommandsOf));

const KNOWN: [CommandCategory, RegExp][] = [
  ["tests", TEST_COMMAND],
  ["types", startsWith(anyPattern(({ commands }) => commands?.types))],
  ["lint", startsWith(anyPattern(({ commands }) => commands?.lint, /git diff --check/))],
];

// A command of one ecosystem may pass its arguments on to a runner of another, so every flag counts for every command.

/** Arguments that name the whole project, or are a runner's usual verb. */
const WHOLE = new RegExp(
  `^${anyPattern(({ commands }) => commands?.wholeSuite, /\.\/?|(\.\/)?(tests?|src)\/?|run|--/)}$`,
);

/**
 * Flags that select part of the suite. A holder may have reason to use one, but such a run never counts automatically.
 */
const SELECTING_FLAG = new RegExp(
  `^${anyPattern(({ commands }) => commands?.selectingFlags, /-C|--(filter|workspace|cwd|dir)/)}(=|$)`,
);

const VALUE_FLAGS = anyPattern(({ commands }) => commands?.valueFlags, /-j|--(color|format|jobs|timeout)/);

/** Matches a flag together with its value, which must not be taken for a path or name that selects tests. */
const OPTION_VALUE = new RegExp(`(?<![^ ])(${VALUE_FLAGS}) \\S+`, "g");

const DEFEATING_FLAGS = anyPattern(
  ({ commands }) => commands?.defeatingFlags,
  /-[hu]|--(help|version|init|list\w*|dry-run|skip|ignore|exclude|update\w*)/,
);

/** Flags that make a recognised program check nothing, skip what fails, or hide its failure. */
const DEFEATING_FLAG = new RegExp(`^${DEFEATING_FLAGS}(=|$)`);

const withoutQuietFlags = (argv: readonly string[]) =>
  COMMANDS.reduce((words, commands) => commands.withoutQuietFlags?.(words) ?? words, argv);

/**
 * Joins a command into one line, without its launchers. Returns undefined for a script that is only named like a tool.
 */
export function bareCommandLine(argv: readonly string[]): string | undefined {
  const [program = "", ...args] = withoutQuietFlags(argv);
  if (/[\\/]/.test(program) && !TOOL_PATH.test(program)) return undefined;
  let line = [basename(program).replace(/\.(exe|cmd)$/i, ""), ...args].join(" ");
  while (LAUNCHER.test(line)) line = line.replace(LAUNCHER, "");
  return line;
}

/** A hook asks twice about each command, and V8 compiles a pattern again at its second use. */
const recognised = new WeakMap<readonly string[], CommandCategory | undefined>();

/** Says whether a command directly calls a known test runner, linter or type checker, and which of those. */
export function recogniseCommand(argv: readonly string[]): CommandCategory | undefined {
  if (!recognised.has(argv)) {
    const line = bareCommandLine(argv) ?? "";
    recognised.set(argv, KNOWN.find(([, pattern]) => pattern.test(line))?.[0]);
  }
  return recognised.get(argv);
}

/** The words that start a known test runner, such as `cargo test`, without launchers and arguments. */
export function runnerOf(argv: readonly string[]): string | undefined {
  return TEST_COMMAND.exec(bareCommandLine(argv) ?? "")?.[0].trim();
}

/** Finds the argument that makes a recognised command check only part of the project, or nothing. */
export function narrowingOf(argv: readonly string[]): string | undefined {
  const line = bareCommandLine(argv) ?? "";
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

/** Says why a reviewer must look at a command that the holder chose. Returns undefined if it needs no review. */
export function reasonToReview(argv: readonly string[], check: string): string | undefined {
  const sort = recogniseCommand(argv);
  if (!sort) return "is not a recognised test, lint or type-check command";
  if (!categoriesProving(check).includes(sort)) return `may not show what "${check}" stands for`;
  const flag = defeatingFlag(argv);
  return flag && `narrows or disarms its check with ${flag}`;
}

/** Splits a command line into words. A line with an unclosed quote gives none. */
export function splitCommandLine(line: string): string[] {
  try {
    return split(line);
  } catch {
    return [];
  }
}
