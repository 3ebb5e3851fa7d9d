import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { described, filled, optional, text } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { ProjectChecks } from "../../core/measurement/task-facts.ts";
import { CLASSIFICATIONS } from "../../core/task/entry-kinds.ts";
import { quoted } from "../../util/text/text.ts";
import { clearLabels } from "../access/label.ts";
import { isOwner, isPerson, requireOwner } from "../access/permissions.ts";
import { groupAudience, mayEnter, readerNamed } from "../access/reader.ts";
import { isWritable } from "../access/write-access.ts";
import { type Context, defineOperation } from "../context/context.ts";
import {
  DEFAULT_SPACE,
  isProjectChecksKey,
  PRESETS,
  SETTINGS,
  type SettingKey,
  saveSetting,
  settingNamed,
} from "../context/settings.ts";
import { recordEvent } from "../events/events.ts";
import { knownSpace } from "../membership/membership.ts";
import { defineWrite } from "../reports/define-write.ts";
import { learnChecks } from "../tasks/project-checks.ts";

export interface SettingView {
  key: string;
  value: unknown;
  summary: string;
}

const settingKey = () => filled("grants.tools.".length + LIMITS.nameLength);

const budgetedSpace = (key: string) => /^budget\.monthly\.(.+)/s.exec(key)?.[1];

/**
 * Whether the caller may see a setting. A group is shown to its members, a budget to those who may enter its space, and
 * a clearance or grant of tools to its holder. The owner sees all.
 */
export function isKnownTo(context: Context, key: string): boolean {
  if (isOwner(context) || Object.hasOwn(SETTINGS, key) || key.startsWith("results.")) return true;
  if (key.startsWith("groups.")) return context.reader.audiences.includes(groupAudience(key.slice("groups.".length)));
  const space = budgetedSpace(key);
  if (space !== undefined) return mayEnter(context.reader, space);
  return [`clearance.${context.caller.name}`, `grants.tools.${context.caller.name}`].includes(key);
}

function viewSetting(context: Context, key: string): SettingView {
  const { summary, initial } = settingNamed(key);
  if (!isKnownTo(context, key)) return { key, value: initial, summary };
  const cleared = /^clearance\.(.+)/s.exec(key)?.[1];
  const value = cleared
    ? CLASSIFICATIONS[readerNamed(context.settings, cleared).clearance]
    : context.settings[key as SettingKey];
  return { key, value: value ?? initial, summary };
}

export const getConfig = defineOperation({
  summary: "Show the ledger's gates, grants and policies",
  effect: "read",
  input: () => z.strictObject({ key: optional(settingKey(), "One setting (default: all)") }),
  async handler(context, input) {
    if (input.key !== undefined) return viewSetting(context, input.key);
    const named = Object.keys(context.settings).filter(
      (key) => !Object.hasOwn(SETTINGS, key) && !isProjectChecksKey(key) && isKnownTo(context, key),
    );
    const items = [...Object.keys(SETTINGS), ...named.sort()].map((key) => viewSetting(context, key));
    return { total: items.length, complete: true, items, more: null };
  },
});

async function changeSetting(context: Context, key: string, value: unknown): Promise<void> {
  requireOwner(context);
  await saveSetting(context.db, key, value);
  await recordEvent(context, null, { type: "configured", key, from: context.settings[key as SettingKey], to: value });
}

export const setConfig = defineWrite({
  summary: "Change a gate, grant, policy, group, clearance or budget (owner only)",
  fields: () => ({
    key: described(settingKey(), "The setting, such as gates.require_proof, groups.NAME or grants.tools.NAME"),
    value: described(text(LIMITS.lineLength), "Its new value"),
  }),
  async handler(context, { key, value: given }): Promise<SettingView> {
    const { parse, expects, summary } = settingNamed(key);
    const value = parse(given);
    if (value === undefined)
      throw new VouchError("invalid_input", `${key} cannot be ${quoted(given)}.`, `It takes ${expects}.`);
    // A budget must name a space that exists, or a misspelling would leave the intended space without one.
    const space = budgetedSpace(key);
    if (space !== undefined) await knownSpace(context, space);
    await changeSetting(context, key, value);
    if (key.startsWith("clearance.")) await clearLabels(context, key.slice("clearance.".length));
    return { key, value, summary };
  },
});

export const establishLedger = defineOperation({
  summary: "Make sure that the ledger exists, can be written and has an owner",
  effect: "write",
  input: () => z.strictObject({ preset: z.optional(z.enum(["fleet"])) }),
  async handler(context, { preset }, project: ProjectChecks | undefined) {
    const space = context.caller.space ?? DEFAULT_SPACE;
    if (isWritable(context, space)) await learnChecks(context, space, project, { mayErase: isPerson(context) });
    const settings = preset ? PRESETS[preset] : {};
    for (const [key, value] of Object.entries(settings)) await changeSetting(context, key, value);
    return { owner: context.settings.owner, settings };
  },
});
