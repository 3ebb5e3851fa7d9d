import { readFileSync } from "node:fs";
import { HARNESSES, HOOKED_HARNESSES } from "../../src/harnesses/index.ts";
import { eventOf } from "../../src/hooks/read-event.ts";

export const DIALECTS = Object.fromEntries(
  await Promise.all(HOOKED_HARNESSES.map(async (name) => [name, (await HARNESSES[name].loadDialect()).dialect])),
);

/** Payloads that the real program sent. Cursor's are written after its documentation. */
export const recorded = (harness) =>
  JSON.parse(readFileSync(new URL(`../fixtures/hooks/${harness}.json`, import.meta.url), "utf8"));

/** The event in a recorded payload, with `more` laid over its fields. */
export function read(harness, name, more = {}) {
  const sent = { ...recorded(harness)[name], ...more };
  const payload = DIALECTS[harness].normalise?.(sent) ?? sent;
  return eventOf(DIALECTS[harness], payload.hook_event_name, payload, payload.cwd);
}
