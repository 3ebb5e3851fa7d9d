// Replies name their next steps as commands. This file says them again as calls of the tools that the caller has.

import { split } from "shlex";
import type { Relay } from "../app/mcp-relay.ts";
import type { OperationName } from "../app/operations.ts";
import { DESCRIBE, schemaOf, type ToolSet, toolCallOf } from "./tools.ts";

export interface CommandCall {
  operation: OperationName;
  /** Null where the command asks for help, takes its input from a file, or only sketches it. */
  input: Record<string, unknown> | null;
}

export interface Toolbox {
  relay: Pick<Relay, "operations" | "offered" | "hasCheckout">;
  tools: ToolSet;
  /** The command line's own parser. It is handed in, since the command line is what starts a server. */
  readCommand(args: string[]): Promise<CommandCall | null>;
}

/** A command in a sentence ends at punctuation, a word that joins clauses, or an operator of the shell. */
const COMMAND =
  /(?<![\w./-])(`?)vouch((?: (?!(?:and|or|then|in|with) )(?:'[^']*'|"[^"\\]*"|\\'|(?<= )\.$|[^\s'"`\\,.;()&|<>]|[,.](?=[^\s`]))+)+)\1/g;

/** These fields hold JSON that a user wrote, in which `next` means something else. */
const USERS_JSON = new Set(
  "value values artifact document expected actual equals edits entries scope context key row criterion candidates from to answer draft".split(
    " ",
  ),
);

/** Returns null for a command that no tool stands for. */
async function asToolCall(words: string, { relay, tools, readCommand }: Toolbox, isForCaller: IsForCaller) {
  const call = await readCommand(split(words));
  if (!call || !relay.offered.includes(call.operation) || !isForCaller(call)) return null;
  const { operation, input } = call;
  const { required = [] } = schemaOf(relay.operations[operation]);
  const isWhole = input && required.every((field) => field in input);
  const [tool, args] = isWhole ? toolCallOf(operation, input, tools) : [DESCRIBE, { operation }];
  return `${tool} ${JSON.stringify(args)}`;
}

type IsForCaller = (call: CommandCall) => boolean;

async function inSentence(text: string, toolbox: Toolbox, isForCaller: IsForCaller): Promise<string> {
  const found = [...text.matchAll(COMMAND)];
  const calls = await Promise.all(found.map(([, , words = ""]) => asToolCall(words, toolbox, isForCaller)));
  return text.replace(COMMAND, (command) => calls.shift() ?? command);
}

/** Rewrites a refusal's hint. An operation that the caller was not allowed is named for a person to run, and stays a command. */
export function hintWithToolCalls(hint: string, toolbox: Toolbox, forbidden?: string): Promise<string> {
  return inSentence(hint, toolbox, ({ operation }) => operation !== forbidden);
}

/** Rewrites every `next` and `more` of a reply, at any depth. */
export async function withToolCalls<Reply extends object>(reply: Reply, toolbox: Toolbox): Promise<Reply> {
  // A server without a checkout cannot measure the files, so it would hand off checks unproven.
  const hasNoChecks = "requirements" in reply && Array.isArray(reply.requirements) && reply.requirements.length === 0;
  const isForCaller: IsForCaller = ({ input }) => toolbox.relay.hasCheckout || hasNoChecks || input?.status !== "done";
  const steps: [owner: object, key: string, command: string][] = [];
  const copy = copyNoting(reply, steps);
  for (const [owner, key, command] of steps) {
    const step = await inSentence(command, toolbox, isForCaller);
    Reflect.set(owner, key, step.startsWith("vouch ") ? `In your shell: ${step}` : step);
  }
  return copy as Reply;
}

/** Copies a reply, which may share parts with the ledger's caches, and lists the places in the copy that hold a step. */
function copyNoting(value: unknown, steps: [object, string, string][]): unknown {
  if (Array.isArray(value)) return value.map((item) => copyNoting(item, steps));
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const entries = Object.entries(value);
  const copy = Object.fromEntries(
    entries.map(([key, inner]) => [key, USERS_JSON.has(key) ? inner : copyNoting(inner, steps)]),
  );
  for (const [key, inner] of entries)
    if ((key === "next" || key === "more") && typeof inner === "string") steps.push([copy, key, inner]);
  return copy;
}
