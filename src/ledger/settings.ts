import { parseDuration } from "../core/duration.ts";
import { VouchError } from "../core/errors.ts";
import { didYouMean, quoted, unique } from "../core/text.ts";
import type { Db } from "../store/store.ts";

interface Setting<Value> {
  summary: string;
  initial: Value;
  /** The value that the text stands for, or undefined where it is not one of `expects`. */
  parse(text: string): Value | undefined;
  expects: string;
}

const setting = <Value>(declaration: Setting<Value>) => declaration;

export const SETTINGS = {
  owner: setting<string | null>({
    summary: "The person who may change these settings",
    initial: null,
    parse: (text) => text || undefined,
    expects: "a person's name, as in git's user.name",
  }),
  "gates.require_proof": setting({
    summary: "Refuse `done` unless the task is verified or waits only for review",
    initial: false,
    parse: (text) => (text === "true" || text === "false" ? text === "true" : undefined),
    expects: "true or false",
  }),
  "proof.binding": setting<"content" | "strict">({
    summary: "What a run is bound to: the files' content, or also HEAD and the index",
    initial: "content",
    parse: (text) => (text === "content" || text === "strict" ? text : undefined),
    expects: "content or strict",
  }),
  "policy.lease": setting({
    summary: "How long a claim outlasts its holder's silence",
    initial: "4h",
    parse: (text) => (parseDuration(text) === undefined ? undefined : text),
    expects: "a duration such as 30m or 4h, up to 10y",
  }),
  "grants.approve": setting<string[]>({
    summary: "Agents that may approve work which they never held",
    initial: [],
    parse: (text) => unique(text.split(",").map((name) => name.trim())).filter(Boolean),
    expects: "names, separated by commas",
  }),
};

export type SettingKey = keyof typeof SETTINGS;
export type Settings = { [Key in SettingKey]: (typeof SETTINGS)[Key]["initial"] };

export const SETTING_KEYS = Object.keys(SETTINGS) as SettingKey[];

export function parseSettingKey(text: string): SettingKey {
  const key = SETTING_KEYS.find((known) => known === text);
  if (key) return key;
  throw new VouchError("invalid_input", `There is no setting ${quoted(text)}.`, didYouMean(text, SETTING_KEYS));
}

export async function loadSettings(db: Db): Promise<Settings> {
  const rows = await db.selectFrom("settings").selectAll().execute();
  return Object.fromEntries([
    ...SETTING_KEYS.map((key) => [key, SETTINGS[key].initial]),
    ...rows.map(({ key, value }) => [key, JSON.parse(value)]),
  ]) as Settings;
}

export async function saveSetting(db: Db, key: SettingKey, value: unknown): Promise<void> {
  const json = JSON.stringify(value);
  await db
    .insertInto("settings")
    .values({ key, value: json })
    .onConflict((conflict) => conflict.column("key").doUpdateSet({ value: json }))
    .execute();
}

export function leaseOf(settings: Settings): number {
  return parseDuration(settings["policy.lease"]) ?? 0;
}
