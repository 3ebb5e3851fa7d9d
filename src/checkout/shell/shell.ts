// Reads a shell line, to tell which commands it runs and whether they change files.

import { resolve } from "node:path";
import {
  type Command,
  forEachChild,
  type ParsedScript,
  parse,
  type Redirection,
  type SyntaxNode,
  type Word,
} from "unbash";

/** One simple command, wherever it stands in a line. */
export interface SimpleCommand {
  /** Its words, without quotes. What the shell would expand is left as it is written. */
  words: string[];
  /** The text of its here-documents and here-strings. */
  input: string;
}

/** A line that is one command of literal words, so that the line's exit status and output are that command's. */
export interface DirectCommand {
  argv: string[];
  env: Record<string, string>;
}

export interface ShellLine {
  commands: SimpleCommand[];
  /** The files that it redirects output into. */
  writes: string[];
  /** Whether it sets a variable, or has a word that the shell expands. */
  isVariable: boolean;
  /** Is false if part of the line could not be parsed. */
  isWhole: boolean;
  /** The folder that its leading `cd`s go to. */
  cwd: string;
  /** False if a command could run in another folder than `cwd`, as after a later `cd`, or after one that failed. */
  isCwdSure: boolean;
  /** The direct command, or else why the line is not one, as the rest of a sentence that begins with "it". */
  direct: DirectCommand | string;
}

const DEVICE = /^\/dev\/(null|stdout|stderr|tty|fd\/\d+)$/;

export function readShellLine(line: string, cwd: string, home = ""): ShellLine {
  const script = parse(line);
  const found = { commands: [] as SimpleCommand[], writes: [] as string[], isVariable: false, isWhole: true };
  (function visit(node: SyntaxNode): void {
    if (node.type === "Script" && node.errors?.length) found.isWhole = false;
    if (node.type === "Command" && node.name) found.commands.push({ words: wordsOf(node), input: inputOf(node) });
    if (node.type === "Redirect" && writesFile(node)) found.writes.push(node.target?.value ?? "");
    if (node.type === "Assignment" || (node.type === "Word" && !isLiteral(node))) found.isVariable = true;
    forEachChild(node, visit);
  })(script);

  const chain = leadingChain(script);
  const moves = chain.slice(
    0,
    chain.findIndex((node) => cdTarget(node) === undefined),
  );
  const folder = moves.reduce((at, node) => resolve(at, cdTarget(node)?.replace(/^~(?=$|\/)/, () => home) ?? ""), cwd);
  const cds = found.commands.filter(({ words }) => words[0] === "cd");
  const isOneChain = script.commands.length === 1 && isJoinedByAnd(script.commands[0]?.command);
  return {
    ...found,
    cwd: folder,
    isCwdSure: cds.length === 0 || (cds.length === moves.length && isOneChain),
    direct: found.isWhole ? directOf(script, chain.slice(moves.length)) : "could not be parsed",
  };
}

function wordsOf({ name, args }: Command): string[] {
  return [name?.value ?? "", ...args.map((arg) => (arg.type === "Word" ? arg.value : arg.text))];
}

function inputOf({ redirects }: Command): string {
  const texts = redirects.map((to) =>
    to.type === "HereDoc" ? to.body.text : to.type === "HereString" && to.target?.value,
  );
  return texts.filter(Boolean).join("\n");
}

function writesFile(redirect: Redirection): boolean {
  if (redirect.type !== "Redirect" || !redirect.operator.includes(">")) return false;
  const target = redirect.target?.value ?? "";
  return !DEVICE.test(target) && !(redirect.operator === ">&" && /^(\d+|-)$/.test(target));
}

/** Lists the commands of the first statement, which may be chained with `&&` or `||`. */
function leadingChain({ commands: [first] }: ParsedScript): readonly SyntaxNode[] {
  if (!first) return [];
  return first.command.type === "AndOr" ? first.command.commands : [first.command];
}

const isJoinedByAnd = (node: SyntaxNode | undefined): boolean =>
  node?.type === "AndOr" && node.operators.every((operator) => operator === "&&");

function cdTarget(node: SyntaxNode): string | undefined {
  if (node.type !== "Command" || node.name?.value !== "cd" || node.prefix.length > 0) return undefined;
  const [target, ...others] = node.args;
  return target?.type === "Word" && others.length === 0 && target.value !== "-" && isLiteral(target)
    ? target.value
    : undefined;
}

function isLiteral({ parts = [] }: Word): boolean {
  return parts.every((part) =>
    part.type === "DoubleQuoted"
      ? part.parts.every(({ type }) => type === "Literal")
      : ["Literal", "SingleQuoted", "AnsiCQuoted"].includes(part.type),
  );
}

/** `rest` is what follows the leading `cd`s. */
function directOf({ commands }: ParsedScript, rest: readonly SyntaxNode[]): DirectCommand | string {
  const [statement] = commands;
  const [command] = rest;
  if (commands.some(({ background }) => background)) return "ran in the background";
  if (rest.some((node) => node.type === "Pipeline" && node.commands.length > 1))
    return "was piped, which hides its exit status";
  if (statement?.command.type === "AndOr" && statement.command.operators.includes("||"))
    return "had a fallback with ||, which hides its exit status";
  if (commands.length > 1 || rest.length > 1) return "was chained to other commands";
  if (command?.type !== "Command" || !command.name) return "was not a plain command";
  const isMerge = (to: Redirection) =>
    to.type === "Redirect" && to.operator === ">&" && /^[12]$/.test(to.target?.value ?? "");
  if (!command.redirects.every(isMerge)) return "was redirected";

  const assignments = command.prefix.flatMap((node) => (node.type === "Assignment" ? [node] : []));
  const words = [command.name, ...command.args, ...assignments.map(({ value }) => value)];
  if (!words.every((word) => word.type === "Word" && isLiteral(word) && !word.text.startsWith("~")))
    return "had arguments that the shell expands";
  const env = Object.fromEntries(assignments.map(({ name, value }) => [name, (value as Word).value]));
  return { argv: wordsOf(command), env };
}
