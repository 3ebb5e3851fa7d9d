import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { parseInput } from "../../core/operation/operation.ts";
import { unlessCredentials } from "../../core/secrets/credential-files.ts";
import { readText } from "../../system/files/files.ts";
import { quoted } from "../../util/text/text.ts";
import { type CommandContext, type LoadedCommand, usageOf } from "../command-spec/command-spec.ts";
import { type Flag, longName, shapeOf } from "../command-spec/flags.ts";
import { mergeValues } from "../command-spec/trail-flags.ts";
import { type CommandLine, usageError } from "./parser.ts";

/** Positional arguments that are free text, like the flags whose placeholder is TEXT. */
const TEXT_ARGUMENTS = ["title", "body", "text", "question", "content"];

/** Placeholders of values that hold no comma, so that one flag can list several. */
const LISTABLE = ["ID", "NAME", "STATUS", "CRITERION…", "OUTCOME…"];

/** Few commands take JSON, so its scanner loads on use. */
const parseJson = async (text: string, label: string) =>
  (await import("../../core/input/parse-json.ts")).parseJson(text, label);

/** Builds the operation's input. It is validated here, so that an error names the flag and not the field. */
export async function inputOf(
  line: CommandLine,
  command: LoadedCommand,
  context: CommandContext,
): Promise<Record<string, unknown>> {
  const { input, labels } = await readInput(line, command, textReader(context));
  const label = ([field = "", ...inner]: string[]) =>
    inner.some((key) => !/^\d+$/.test(key)) ? [field, ...inner].join(".") : (labels.get(field) ?? field);
  const hint = `Usage: ${usageOf(line.name ?? "", command)}. See: vouch ${line.name} --help`;
  parseInput(command.declaration, input, { label, hint });
  return input;
}

/** The input as it was typed, with the argument or flag that each field came from. */
export async function readInput(line: CommandLine, command: LoadedCommand, readValue: (value: string) => string) {
  const input: Record<string, unknown> = { ...command.fixed };
  const labels = new Map<string, string>();
  const usage = usageOf(line.name ?? "", command);

  function put(field: string, label: string, values: unknown[]): void {
    const { isList, isNumber } = shapeOf(command, field);
    labels.set(field, label);
    const value = isList ? values : isNumber && /^-?\d+$/.test(String(values[0])) ? Number(values[0]) : values[0];
    input[field] = mergeValues(input[field], value, () => {
      throw usageError(`${label} was given twice.`, "Give it once.");
    });
  }

  async function valuesOf(flag: Flag, field: string, value: string | undefined): Promise<unknown[]> {
    if (value === undefined) return [true];
    const { isList } = shapeOf(command, field);
    if (flag.value === "JSON") {
      const parsed = await parseJson(readValue(value), longName(flag));
      return isList && Array.isArray(parsed) ? parsed : [parsed];
    }
    if (isList && LISTABLE.includes(flag.value ?? "")) return value.split(",");
    const text = flag.value === "TEXT" ? readValue(value) : value;
    return [flag.read ? flag.read(text) : text];
  }

  async function positional(field: string, label: string, value: string): Promise<unknown> {
    if (label !== "JSON" && label !== "ENTRY") return TEXT_ARGUMENTS.includes(field) ? readValue(value) : value;
    const text = readValue(value);
    // A journal entry may be plain text too.
    return label === "ENTRY" && !/^\s*\{\s*["}]/.test(text) ? { text } : parseJson(text, "The argument");
  }

  const positionals = [...line.positionals];
  const placeholders = command.usage.match(/[A-Z]+/g) ?? [];
  for (const [index, field] of (command.args ?? []).entries()) {
    const label = placeholders[index] ?? field;
    labels.set(field, label);
    const { isList, isSwitch } = shapeOf(command, field);
    const values = positionals.splice(0, isSwitch ? Number(positionals[0] === field) : isList ? positionals.length : 1);
    if (values.length > 0)
      put(field, label, isSwitch ? [true] : await Promise.all(values.map((value) => positional(field, label, value))));
  }
  if (command.tail && positionals.length > 0) put(command.tail, "REASON", [readValue(positionals.splice(0).join(" "))]);
  if (command.words && positionals.length > 0) {
    const words = positionals.splice(0);
    put(command.words, placeholders[0] ?? "", [placeholders[0] === "QUERY" ? asQuery(words) : words.join(" ")]);
  }
  if (positionals[0] !== undefined) {
    throw usageError(
      `Unexpected argument ${quoted(positionals[0])}.`,
      `Usage: ${usage}. Text with spaces needs quotes.`,
    );
  }
  if (command.rest && line.rest) put(command.rest, "COMMAND", line.rest);

  for (const { flag, value } of line.flags) {
    if (flag.field !== undefined) put(flag.field, longName(flag), await valuesOf(flag, flag.field, value));
  }
  for (const { flag } of line.flags) {
    const clash = Object.keys(flag.preset ?? {}).find((field) => labels.has(field));
    if (clash) throw usageError(`${longName(flag)} contradicts ${labels.get(clash)}.`, "Give one or the other.");
    Object.assign(input, flag.preset);
  }

  const takesMessage = Object.keys(command.flags ?? {}).some((spelling) => spelling.startsWith("-m,"));
  if (
    takesMessage &&
    command.usage.startsWith("[ID]") &&
    line.global("-m") === undefined &&
    /\s/.test(String(input.task ?? "").trim())
  )
    throw usageError(
      `${quoted(String(input.task))} is not an id.`,
      `Text goes after -m: vouch ${line.name} [ID] -m "…"`,
    );

  Object.assign(input, command.complete?.(input));
  return { input, labels };
}

/** The shell strips the quotes from a phrase, so they are put back if there are several arguments. */
function asQuery(args: string[]): string {
  const requoted = (arg: string) =>
    /["|]|:.*\s\w+:/.test(arg) ? arg : arg.replace(/^(-?(?:[a-z]+:(?!\s))?)(.*\s.*)$/s, '$1"$2"');
  return args.map((arg) => (args.length > 1 ? requoted(arg.trim()) : arg)).join(" ");
}

/** Resolves `-` to standard input and `@file` to that file's text. */
export function textReader({ cwd, stdio }: CommandContext): (value: string) => string {
  let inputTaken = false;
  return (value) => {
    if (value === "-") {
      if (inputTaken)
        throw usageError("Only one argument can come from standard input.", "Pass the other as text, or as @file.");
      inputTaken = true;
      return stdio.read();
    }
    if (value.startsWith("@@")) return value.slice(1);
    const file = /^@(.+)/s.exec(value)?.[1];
    const path = file && cwd ? resolve(cwd, file) : file;
    if (path !== undefined && existsSync(path)) return readText(unlessCredentials(path));
    // "@name, please look" is a sentence, not a path.
    if (file === undefined || /\s/.test(file)) return value;
    throw new VouchError(
      "file_unreadable",
      `There is no file ${quoted(file)}.`,
      "Check the path. To start text with @, write @@.",
    );
  };
}
