import { VouchError } from "../../core/errors/errors.ts";
import { coversTool } from "../../core/task/definition.ts";
import { CLASSIFICATIONS, type Classification } from "../../core/task/entry-kinds.ts";
import { shellWord, someOf } from "../../util/text/text.ts";
import { isPersonsName, mayRead, readerNamed } from "../access/reader.ts";
import type { Context, Reader } from "../context/context.ts";
import type { Settings } from "../context/settings.ts";
import type { Task } from "../tasks/tasks.ts";
import { type Definition, definitionsInForce, inForce, nameIn } from "./definitions.ts";

/** What decides which definitions' tasks someone can take. */
interface Worker {
  name: string;
  granted: string[];
  reader: Reader;
}

/** Only agents need grants, and one that takes a person's name gets none. `name` defaults to the caller. */
async function workerOf(context: Context, name = context.caller.name): Promise<Worker> {
  const { caller, settings } = context;
  const isCaller = name === caller.name;
  const reader = isCaller ? context.reader : readerNamed(settings, name);
  const isPersons = (isCaller && caller.kind === "person") || (await isPersonsName(context, name));
  if (!isPersons) return { name, reader, granted: settings[`grants.tools.${name}`] ?? [] };
  return { name, reader, granted: isCaller && caller.kind === "agent" ? [] : ["tool:*"] };
}

/** The highest classification among the results of the tools that the pattern `tool` covers. */
function levelOfResults(settings: Settings, tool: string): number {
  const levels = Object.entries(settings).flatMap(([key, level]) => {
    const classified = /^results\.tool\.(?:tool:)?(.+)/.exec(key)?.[1];
    const isCovered =
      classified && (coversTool([tool], `tool:${classified}`) || coversTool([`tool:${classified}`], tool));
    return isCovered ? CLASSIFICATIONS.indexOf(level as Classification) : [];
  });
  return Math.max(0, ...levels);
}

function lacking(settings: Settings, { granted, reader }: Worker, tools: readonly string[]) {
  return {
    ungranted: tools.filter((tool) => !coversTool(granted, tool)),
    uncleared: tools.filter((tool) => levelOfResults(settings, tool) > reader.clearance),
  };
}

function isCapable(settings: Settings, worker: Worker, definition: Definition): boolean {
  const { ungranted, uncleared } = lacking(settings, worker, definition.terms.tools);
  return ungranted.length + uncleared.length === 0 && mayRead(worker.reader, definition);
}

/** The versions of definitions whose tasks the caller could start. */
export async function workableDefinitions(context: Context): Promise<string[]> {
  const current = await definitionsInForce(context);
  const worker = current.length > 0 && (await workerOf(context));
  return current
    .filter((definition) => worker && isCapable(context.settings, worker, definition))
    .map(({ ref }) => ref);
}

export function outOfForce({ ref, definition, status }: Pick<Task, "ref" | "definition" | "status">): VouchError {
  const move =
    status === "failed" || status === "cancelled" ? `retry ${ref}` : `definition move ${nameIn(definition ?? "")}`;
  const hint = `If another version is: vouch ${move}. If none is, a person runs: vouch edit ${ref} --definition NAME (or none)`;
  return new VouchError("not_in_force", `${ref}'s definition, ${definition}, is not in force.`, hint);
}

export async function requireInForce(context: Context, task: Task): Promise<Definition | undefined> {
  const definition = task.definition === null ? undefined : await inForce(context, task.definition);
  if (task.definition !== null && !definition) throw outOfForce(task);
  return definition;
}

/**
 * Refuses someone who lacks the tools that the task needs. `--reason` cannot override it. `name` defaults to the
 * caller.
 */
export async function requireCapable(context: Context, task: Task, name?: string): Promise<void> {
  const { settings } = context;
  const definition = await requireInForce(context, task);
  if (!definition) return;
  const worker = await workerOf(context, name);
  if (!mayRead(worker.reader, definition)) throw outOfForce(task);
  const { tools } = definition.terms;
  const { ungranted, uncleared } = lacking(settings, worker, tools);
  const refuse = (why: string, key: string, value: string) =>
    new VouchError(
      "not_capable",
      `${task.ref} needs ${why}.`,
      `${settings.owner} can run: vouch config set ${shellWord(`${key}.${worker.name}`)} ${shellWord(value)}`,
    );
  // The hint shows existing grants only to their holder.
  const kept = name === undefined ? worker.granted : [];
  if (ungranted.length > 0)
    throw refuse(
      `${someOf(ungranted)}, which ${worker.name} has not been granted`,
      "grants.tools",
      [...kept, ...ungranted].join(),
    );
  const level = CLASSIFICATIONS[Math.max(0, ...uncleared.map((tool) => levelOfResults(settings, tool)))] ?? "secret";
  if (uncleared.length > 0)
    throw refuse(`${someOf(uncleared)}, for whose results ${worker.name} is not cleared`, "clearance", level);
}
