import { VouchError } from "../../core/errors/errors.ts";
import { HOUR, parseDuration } from "../../core/input/duration.ts";
import { BUDGET_FORM, parseBudget } from "../../core/model-call/spend.ts";
import { TOOL_PATTERN } from "../../core/task/definition.ts";
import { CLASSIFICATIONS } from "../../core/task/entry-kinds.ts";
import type { Db } from "../../store/store.ts";
import { didYouMean, quoted, unique } from "../../util/text/text.ts";

export const DEFAULT_SPACE = "main";

export interface Setting<Value> {
  summary: string;
  initial: Value;
  /** The value that the text stands for, or undefined where it is not one of `expects`. */
  parse(text: string): Value | undefined;
  expects: string;
}

const setting = <Value>(declaration: Setting<Value>) => declaration;

const choice = <Value extends string>(summary: string, values: readonly [Value, ...Value[]]) =>
  setting<Value>({
    summary,
    initial: values[0],
    parse: (text) => values.find((value) => value === text),
    expects: values.join(" or "),
  });

const flag = (summary: string) =>
  setting({
    summary,
    initial: false,
    parse: (text) => (text === "true" || text === "false" ? text === "true" : undefined),
    expects: "true or false",
  });

const splitNames = (text: string) => unique(text.split(",").map((name) => name.trim())).filter(Boolean);

const names = (summary: string) =>
  setting<string[]>({
    summary,
    initial: [],
    parse: splitNames,
    expects: "names, separated by commas",
  });

const budget = (summary: string, words: readonly [string, ...string[]]) =>
  setting({
    summary,
    initial: words[0],
    parse: (text) => (words.includes(text) || parseBudget(text) ? text : undefined),
    expects: `${BUDGET_FORM}, or ${words.join(" or ")}`,
  });

const DEFAULT_LEASE_HOURS = 4;

const isDuration = (text: string) => parseDuration(text) !== undefined;

export const SETTINGS = {
  owner: setting<string | null>({
    summary: "The person who may change these settings",
    initial: null,
    parse: (text) => text || undefined,
    expects: "a person's name, as in git's user.name",
  }),
  "gates.require_proof": flag("Refuse `done` unless the task is verified or waits only for review"),
  "gates.require_witness": flag("Keep a handoff with checks in review until a runner is its witness"),
  "gates.require_definition": flag("Keep a new task in triage unless it has a definition and checks"),
  "proof.binding": choice("What a run is bound to: the files' content, or also HEAD, the index and tool calls", [
    "content",
    "strict",
  ]),
  "policy.lease": setting({
    summary: "How long a claim outlasts its holder's silence",
    initial: `${DEFAULT_LEASE_HOURS}h`,
    parse: (text) => (isDuration(text) ? text : undefined),
    expects: "a duration such as 30m or 4h, up to 10y",
  }),
  "policy.agents_only": flag("No person holds or is assigned a task"),
  "policy.brief_after_start": flag("An agent sees only the title of its assignment until it starts"),
  "policy.min_work": setting({
    summary: "How long after the start `done` may come",
    initial: "off",
    parse: (text) => (text === "off" || isDuration(text) ? text : undefined),
    expects: "a duration such as 1m, up to 10y, or off",
  }),
  "policy.share_owed_after": setting({
    summary: "How long, or for how many writes, an agent may work without sharing",
    initial: "off",
    parse: (text) => (text === "off" || isDuration(text) || /^[1-9]\d{0,5}$/.test(text) ? text : undefined),
    expects: "a duration such as 30m, up to 10y, a number of writes, or off",
  }),
  "grants.approve": names("Agents that may approve work which they never held"),
  "budget.monthly": budget("What model calls may use in each space, in a calendar month", ["off"]),
  "models.clearance": choice("The highest classification that a fresh review may send to a model", CLASSIFICATIONS),
};

/** Settings that exist once for each name after the dot. */
export const FAMILIES = {
  groups: names("The members of this group"),
  clearance: choice("The highest classification that this actor may read", CLASSIFICATIONS),
  "grants.tools": setting<string[]>({
    summary: "The tools that this agent may be given by a task's definition",
    initial: [],
    parse(text) {
      const tools = splitNames(text).map((tool) => (tool.startsWith("tool:") ? tool : `tool:${tool}`));
      return tools.every((tool) => TOOL_PATTERN.test(tool)) ? unique(tools) : undefined;
    },
    expects: "tools such as tool:Read,tool:Edit, or * for all",
  }),
  "results.tool": choice("The classification of what this tool returns", CLASSIFICATIONS),
  "budget.monthly": budget("What model calls may use in this space, in a calendar month", ["default", "off"]),
};

const FAMILY_KEY = /^(groups|clearance|grants\.tools|results\.tool|budget\.monthly)\../;

type ValuesOf<Table extends Record<string, Setting<unknown>>> = { [Key in keyof Table]: Table[Key]["initial"] };

const PROJECT_CHECKS = "project.checks.";

/** The names of the checks that a space's checkouts declare are kept beside the settings, since every call loads those. */
export const projectChecksKey = (space: string) => `${PROJECT_CHECKS}${space}` as const;

export const isProjectChecksKey = (key: string): boolean => key.startsWith(PROJECT_CHECKS);

/** Undefined until a checkout has reported them. A space that no checkout has worked in takes the default space's. */
export const knownChecks = (settings: Settings, space: string): string[] | undefined =>
  settings[projectChecksKey(space)] ?? settings[projectChecksKey(DEFAULT_SPACE)];

export type Settings = ValuesOf<typeof SETTINGS> & { [Key in ReturnType<typeof projectChecksKey>]?: string[] } & {
  [Family in keyof typeof FAMILIES as `${Family}.${string}`]: ValuesOf<typeof FAMILIES>[Family] | undefined;
};

export type SettingKey = keyof Settings & string;

/** What `init --preset` turns on. A new ledger has no definitions, so requiring one would let no task in. */
export const PRESETS = {
  fleet: {
    "gates.require_proof": true,
    "policy.agents_only": true,
    "policy.brief_after_start": true,
    "policy.min_work": "1m",
    "policy.share_owed_after": "30m",
  },
} satisfies Record<string, Partial<Settings>>;

export function settingNamed(key: string): Setting<unknown> {
  if (Object.hasOwn(SETTINGS, key)) return SETTINGS[key as keyof typeof SETTINGS];
  const family = FAMILY_KEY.exec(key)?.[1] as keyof typeof FAMILIES | undefined;
  if (family && key !== "groups.none") return FAMILIES[family];
  const known = [...Object.keys(SETTINGS), ...Object.keys(FAMILIES).map((family) => `${family}.NAME`)];
  throw new VouchError("invalid_input", `There is no setting ${quoted(key)}.`, didYouMean(key, known));
}

export async function loadSettings(db: Db): Promise<Settings> {
  const rows = await db.selectFrom("settings").selectAll().execute();
  return Object.fromEntries([
    ...Object.entries(SETTINGS).map(([key, { initial }]) => [key, initial]),
    ...rows.map(({ key, value }) => [key, JSON.parse(value)]),
  ]) as Settings;
}

export async function saveSetting(db: Db, key: string, value: unknown): Promise<void> {
  const json = JSON.stringify(value);
  await db
    .insertInto("settings")
    .values({ key, value: json })
    .onConflict((conflict) => conflict.column("key").doUpdateSet({ value: json }))
    .execute();
}

export function leaseOf(settings: Settings): number {
  const lease = settings["policy.lease"];
  // The default is not parsed, since every call needs it and the first duration that a process parses costs a
  // millisecond.
  return lease === `${DEFAULT_LEASE_HOURS}h` ? DEFAULT_LEASE_HOURS * HOUR : (parseDuration(lease) ?? 0);
}

/** Whether the settings grant anything to this name. */
export function isNamedIn(settings: Settings, name: string): boolean {
  const hasOwn = [`clearance.${name}`, `grants.tools.${name}`].some((key) => Object.hasOwn(settings, key));
  return (
    hasOwn || [settings.owner, ...settings["grants.approve"]].includes(name) || groupsOf(settings, name).length > 0
  );
}

export function groupsOf(settings: Settings, name: string): string[] {
  return Object.keys(settings)
    .flatMap((key) => (key.startsWith("groups.") ? key.slice("groups.".length) : []))
    .filter((group) => settings[`groups.${group}`]?.includes(name));
}
