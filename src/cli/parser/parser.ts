// Turns arguments into a command and the input of its operation.

import { VouchError } from "../../core/errors/errors.ts";
import { tryRef } from "../../core/input/refs.ts";
import { didYouMean, quoted } from "../../util/text/text.ts";
import { BUILTIN_COMMANDS } from "../command-spec/builtin-commands.ts";
import type { AnyCommand, LoadedCommand } from "../command-spec/command-spec.ts";
import { builtinFlags, type Flag, flagsOf, GLOBAL_FLAGS, longName, trailFlagsOf } from "../command-spec/flags.ts";
import { FIRST_WORDS, firstWord, loadFamily, withOperation } from "../commands/index.ts";
import { tokenize } from "./tokenize.ts";

export interface CommandLine {
  /** Is undefined if no command was given. */
  name: string | undefined;
  command: LoadedCommand | undefined;
  flags: { flag: Flag; value: string | undefined }[];
  positionals: string[];
  /** What follows `--`, if that was given. */
  rest: string[] | undefined;
  /** Returns the value of a flag, or "" for a switch. */
  global(spelling: string): string | undefined;
}

export const usageError = (message: string, hint: string) => new VouchError("invalid_input", message, hint);

/** Commands and flags of other trackers, each with the one to suggest instead. */
const SYNONYMS = new Map(
  Object.entries({
    create: "add",
    new: "add",
    update: "edit",
    ls: "list",
    view: "show",
    claim: "start",
    close: "done",
    finish: "done",
    complete: "done",
    comment: "note",
    test: "run",
    check: "run",
    unblock: "start",
    reopen: "reject",
    delete: "cancel",
    find: "search",
    grep: "search",
    read: "show",
    send: "say",
    message: "say",
    ask: "say",
    reply: "say",
    catchup: "catch-up",
    catch_up: "catch-up",
    join: "space",
    leave: "space",
    vote: "poll",
    unpin: "pin",
    "--depends-on": "--after",
    "--blocked-by": "--after",
    "--criteria": "--accept",
    "--tag": "--label",
    "--reason": "--message",
    "--message": "--reason",
    "-o": "--output",
  }),
);

/** This flag may come before a subcommand, and its value must not be taken for the subcommand's name. */
const AS_OF = { spellings: ["--as-of"], value: "TIME" };

const wordsOf = async (args: string[]) =>
  (await tokenize(args, [...GLOBAL_FLAGS, AS_OF])).filter((token) => token.kind === "positional");

/** Splits the command's name from its arguments. `commands` are those that start with its first word. */
function splitCommand(
  args: string[],
  words: Awaited<ReturnType<typeof wordsOf>>,
  commands: ReadonlyMap<string, AnyCommand>,
): [string | undefined, string[]] {
  const [first, second, third] = words;
  if (!first) return [undefined, args];
  const without = (...used: { index: number }[]) => args.filter((_, at) => !used.some(({ index }) => index === at));
  // A command may also be the first word of a family, as `attest` is.
  const isAlone = commands.has(first.value) && !commands.has(`${first.value} ${second?.value}`);
  if (isAlone || BUILTIN_COMMANDS.has(first.value)) return [first.value, without(first)];

  const family = [...commands.keys()].filter((name) => name.startsWith(`${first.value} `));
  if (family.length > 0 && !second) return [family[0], without(first)];
  if (family.length === 0 || !second) throw unknownCommand(first.value);
  const hasTask = commands.get(family[0] ?? "")?.taskFirst && tryRef(second.value)?.type === "task";
  if (first.value === "review" && tryRef(second.value)?.type === "task")
    throw usageError(
      "`review` is for a model's review of Markdown.",
      `To review a task, read vouch show ${second.value}, then use vouch approve or vouch reject.`,
    );
  const member = hasTask ? third : second;
  const name = member ? `${first.value} ${member.value}` : (family[0] ?? "");
  const task = hasTask ? ["--task", second.value] : [];
  if (family.includes(name)) return [name, [...task, ...without(first, second, ...(member ? [member] : []))]];
  // A subcommand may have subcommands, as `review run` does.
  const below = family.filter((known) => known.startsWith(`${name} `));
  if (third && below.includes(`${name} ${third.value}`))
    return [`${name} ${third.value}`, without(first, second, third)];
  if (below.length > 0)
    throw usageError(`${quoted(name)} needs one more word.`, `Use: vouch ${below.join(", or vouch ")}`);
  throw usageError(`There is no command ${quoted(name)}.`, didYouMean(name, family));
}

export function unknownCommand(word: string): VouchError {
  const names = [...FIRST_WORDS.keys(), ...BUILTIN_COMMANDS.keys()];
  return usageError(
    `There is no command ${quoted(word)}.`,
    didYouMean(SYNONYMS.get(word) ?? word, names, "See them all with: vouch help all"),
  );
}

export async function parseCommandLine(argv: string[]): Promise<CommandLine> {
  const words = await wordsOf(argv);
  const family = await loadFamily(firstWord(words[0]?.value ?? ""));
  const [name, args] = splitCommand(argv, words, family);
  const declared = family.get(name ?? "");
  const command = declared && (await withOperation(declared));
  const known = [
    ...(command ? [...flagsOf(command), ...trailFlagsOf(command)] : builtinFlags(BUILTIN_COMMANDS.get(name ?? ""))),
    ...GLOBAL_FLAGS,
  ];
  const find = (spelling: string | undefined) => known.find(({ spellings }) => spellings.includes(spelling ?? ""));
  const seeHelp = `See: vouch ${name ? `${name} ` : ""}--help`;
  const line: CommandLine = {
    name,
    command,
    flags: [],
    positionals: [],
    rest: undefined,
    global(spelling) {
      const given = line.flags.findLast(({ flag }) => flag.spellings.includes(spelling));
      return given && (given.value ?? "");
    },
  };

  // A flag such as `--criteria NAME…` takes the words up to the next flag.
  let open: Flag | undefined;
  // In a query, "-draft" is a word to exclude and not a flag.
  for (const token of await tokenize(args, known, command?.words !== undefined)) {
    if (token.kind !== "positional") open = undefined;
    if (token.kind === "terminator") line.rest = command?.rest ? [] : undefined;
    else if (token.kind === "positional" && open) line.flags.push({ flag: open, value: token.value });
    else if (token.kind === "positional") (line.rest ?? line.positionals).push(token.value);
    else {
      const flag = find(token.spelling);
      const typed = args[token.index] ?? "";
      if (!flag && /^-[^=]*\s/.test(typed))
        throw usageError(`${quoted(typed)} reads as a flag.`, "Put -- before text that starts with a dash.");
      if (!flag)
        throw usageError(
          `There is no flag ${quoted(token.spelling)} here.`,
          didYouMean(SYNONYMS.get(token.spelling) ?? token.spelling, known.map(longName), seeHelp),
        );
      if (flag.value && (token.value === undefined || (!token.isInline && find(token.value)))) {
        throw usageError(`${token.spelling} needs a value.`, `Use it as: ${token.spelling} ${flag.value}`);
      }
      if (!flag.value && token.value !== undefined) throw usageError(`${token.spelling} takes no value.`, seeHelp);
      line.flags.push({ flag, value: token.value });
      if (flag.value?.endsWith("…")) open = flag;
    }
  }
  return line;
}
