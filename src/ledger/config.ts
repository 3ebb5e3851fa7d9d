import * as z from "zod/mini";
import { VouchError } from "../core/errors.ts";
import { described, name, optional, text } from "../core/fields.ts";
import { LIMITS } from "../core/limits.ts";
import { quoted } from "../core/text.ts";
import { requireOwner } from "./access/permissions.ts";
import { defineOperation } from "./context.ts";
import { recordEvent } from "./events.ts";
import { parseSettingKey, SETTING_KEYS, SETTINGS, type SettingKey, type Settings, saveSetting } from "./settings.ts";

export interface SettingView {
  key: SettingKey;
  value: Settings[SettingKey];
  summary: string;
}

export const getConfig = defineOperation({
  summary: "Show the ledger's gates, grants and policies",
  effect: "read",
  input: () => z.strictObject({ key: optional(name(), "One setting (default: all)") }),
  async handler({ settings }, input) {
    const view = (key: SettingKey): SettingView => ({ key, value: settings[key], summary: SETTINGS[key].summary });
    if (input.key !== undefined) return view(parseSettingKey(input.key));
    return { total: SETTING_KEYS.length, complete: true, items: SETTING_KEYS.map(view), more: null };
  },
});

export const setConfig = defineOperation({
  summary: "Change a gate, grant or policy (owner only)",
  effect: "write",
  input: () =>
    z.strictObject({
      key: described(name(), "The setting, such as gates.require_proof"),
      value: described(text(LIMITS.lineLength), "Its new value"),
    }),
  async handler(context, input): Promise<SettingView> {
    const key = parseSettingKey(input.key);
    const { parse, expects, summary } = SETTINGS[key];
    const value = parse(input.value);
    if (value === undefined) {
      throw new VouchError("invalid_input", `${key} cannot be ${quoted(input.value)}.`, `It takes ${expects}.`);
    }
    requireOwner(context);
    await saveSetting(context.db, key, value);
    await recordEvent(context, null, { type: "configured", key, from: context.settings[key], to: value });
    return { key, value, summary };
  },
});

export const establishLedger = defineOperation({
  summary: "Make sure that the ledger exists, can be written and has an owner",
  effect: "write",
  input: () => z.strictObject({}),
  handler: async ({ settings }) => ({ owner: settings.owner }),
});
