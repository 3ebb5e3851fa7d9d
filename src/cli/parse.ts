import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { readText } from "../checkout/files.ts";
import { VouchError } from "../core/errors.ts";
import { parseInput } from "../core/operation.ts";
import { didYouMean, quoted, unique } from "../core/text.ts";
import { operations } from "../vouch.ts";
import type { AnyCommand } from "./command.ts";
import { COMMANDS, OWN_COMMANDS } from "./commands.ts";
import { type Flag, flagsOf, GLOBAL_FLAGS, longName, shapeOf } from "./flags.ts";

export interface CommandLine {
  /** Undefined where none was given. */
  name: string | undefined;
  command: AnyCommand | undefined;
  flags: { flag: Flag; value: string | undefined }[];
  positionals: string[];
  /** What follows `--`, if that was given. */
  rest: string[] | undefined;
  /** The value of a global flag; "" for a switch. */
  global(spelling: string): string | undefined;
}

const usageError = (message: string, hint: string) => new VouchError("invalid_input", message, hint);

/** What people bring along from other trackers. */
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
  }),
);

function tokenize(args: string[], flags: Flag[]) {
  const options = flags.flatMap(({ spellings, value }) =>
    spellings.map((spelling) => [spelling.replace(/^-+/, ""), { type: value ? "string" : "boolean" }] as const),
  );
  return parseArgs({ args, options: Object.fromEntries(options), strict: false, allowPositionals: true, tokens: true })
    .tokens;
}

/** The command's name, and the arguments without it. */
function splitCommand(args: string[]): [string | undefined, string[]] {
  const [first, second] = tokenize(args, GLOBAL_FLAGS).filter((token) => token.kind === "positional");
  if (!first) return [undefined, args];
  const without = (...used: { index: number }[]) => args.filter((_, at) => !used.some(({ index }) => index === at));
  if (COMMANDS.has(first.value) || OWN_COMMANDS.has(first.value)) return [first.value, without(first)];

  const family = [...COMMANDS.keys()].filter((name) => name.startsWith(`${first.value} `));
  if (family.length > 0 && !second) return [family[0], without(first)];
  if (family.length === 0 || !second) throw unknownCommand(first.value);
  const name = `${first.value} ${second.value}`;
  if (family.includes(name)) return [name, without(first, second)];
  throw usageError(`There is no command ${quoted(name)}.`, didYouMean(name, family));
}

export function unknownCommand(word: string): VouchError {
  const names = unique([...COMMANDS.keys(), ...OWN_COMMANDS.keys()].map((name) => name.split(" ")[0] ?? ""));
  return usageError(
    `There is no command ${quoted(word)}.`,
    didYouMean(SYNONYMS.get(word) ?? word, names, "See them all with: vouch --help"),
  );
}

export function parseCommandLine(argv: string[]): CommandLine {
  const [name, args] = splitCommand(argv);
  const command = COMMANDS.get(name ?? "");
  const known = [...(command ? flagsOf(command) : []), ...GLOBAL_FLAGS];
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

  for (const token of tokenize(args, known)) {
    if (token.kind === "option-terminator") line.rest = command?.rest ? [] : undefined;
    else if (token.kind === "positional") (line.rest ?? line.positionals).push(token.value);
    else {
      const flag = find(token.rawName);
      const typed = args[token.index] ?? "";
      if (!flag && /^-[^=]*\s/.test(typed))
        throw usageError(`${quoted(typed)} reads as a flag.`, "Put -- before text that starts with a dash.");
      if (!flag)
        throw usageError(
          `There is no flag ${quoted(token.rawName)} here.`,
          didYouMean(token.rawName, known.map(longName), seeHelp),
        );
      if (flag.value && (token.value === undefined || (!token.inlineValue && find(token.value)))) {
        throw usageError(`${token.rawName} needs a value.`, `Use it as: ${token.rawName} ${flag.value}`);
      }
      if (!flag.value && token.value !== undefined) throw usageError(`${token.rawName} takes no value.`, seeHelp);
      line.flags.push({ flag, value: token.value });
    }
  }
  return line;
}

/** Positional arguments that are free text, like the flags whose placeholder is TEXT. */
const TEXT_ARGUMENTS = ["title", "body"];

/** Placeholders of values that hold no comma, so that one flag can list several. */
const LISTABLE = ["ID", "NAME", "STATUS"];

/** The operation's input, checked here so that a complaint names the flag and not the field. */
export function inputOf(line: CommandLine, command: AnyCommand): Record<string, unknown> {
  const input: Record<string, unknown> = { ...command.fixed };
  const labels = new Map<string, string>();
  const usage = `vouch ${line.name} ${command.usage}`.trimEnd();
  const readValue = textReader();

  function put(field: string, label: string, values: unknown[]): void {
    const { isList, isNumber } = shapeOf(command, field);
    labels.set(field, label);
    if (isList) input[field] = [...((input[field] as unknown[]) ?? []), ...values];
    else if (field in input && input[field] !== values[0])
      throw usageError(`${label} was given twice.`, "Give it once.");
    else input[field] = isNumber && /^-?\d+$/.test(String(values[0])) ? Number(values[0]) : values[0];
  }

  const positionals = [...line.positionals];
  const placeholders = command.usage.match(/[A-Z]+/g) ?? [];
  for (const [index, field] of (command.args ?? []).entries()) {
    const label = placeholders[index] ?? field;
    labels.set(field, label);
    const values = positionals.splice(0, shapeOf(command, field).isList ? positionals.length : 1);
    if (values.length > 0) put(field, label, TEXT_ARGUMENTS.includes(field) ? values.map(readValue) : values);
  }
  if (positionals[0] !== undefined) {
    throw usageError(
      `Unexpected argument ${quoted(positionals[0])}.`,
      `Usage: ${usage}. Text with spaces needs quotes.`,
    );
  }
  if (command.rest && line.rest) put(command.rest, "COMMAND", line.rest);

  for (const { flag, value } of line.flags) {
    if (flag.field === undefined) continue;
    const isListed = LISTABLE.includes(flag.value ?? "") && shapeOf(command, flag.field).isList;
    const values =
      value === undefined ? [true] : isListed ? value.split(",") : [flag.value === "TEXT" ? readValue(value) : value];
    put(flag.field, longName(flag), values);
  }
  for (const { flag } of line.flags) {
    const clash = Object.keys(flag.preset ?? {}).find((field) => labels.has(field));
    if (clash) throw usageError(`${longName(flag)} contradicts ${labels.get(clash)}.`, "Give one or the other.");
    Object.assign(input, flag.preset);
  }

  const label = ([field = ""]: string[]) => labels.get(field) ?? field;
  parseInput<never>(operations[command.operation] as never, input, {
    label,
    hint: `Usage: ${usage}. See: vouch ${line.name} --help`,
  });
  return input;
}

/** Resolves `-` to standard input and `@file` to that file's text. */
function textReader(): (value: string) => string {
  let inputTaken = false;
  return (value) => {
    if (value === "-") {
      if (inputTaken)
        throw usageError("Only one argument can come from standard input.", "Pass the other as text, or as @file.");
      inputTaken = true;
      return readText(0);
    }
    if (value.startsWith("@@")) return value.slice(1);
    const file = /^@(.+)/s.exec(value)?.[1];
    if (file !== undefined && existsSync(file)) return readText(file);
    // "@name, please look" is a sentence, not a path.
    if (file === undefined || /\s/.test(file)) return value;
    throw new VouchError(
      "file_unreadable",
      `There is no file ${quoted(file)}.`,
      "Check the path. To start text with @, write @@.",
    );
  };
}
