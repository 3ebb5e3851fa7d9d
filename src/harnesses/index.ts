// The registry of harnesses, through which the rest of Vouch asks about the programs that run agents.

import type { Environment } from "../system/environment/environment.ts";
import { claude } from "./claude/index.ts";
import { codex } from "./codex/index.ts";
import { cursor } from "./cursor/index.ts";
import { gemini } from "./gemini/index.ts";
import type { FullHarness, Harness } from "./interface/interface.ts";

/** Each key is a name that users type and the ledger stores. If several harnesses fit, the first is chosen. */
export const HARNESSES = { claude, codex, gemini, cursor };

type Name = keyof typeof HARNESSES;

/** The name of a harness that Vouch has hooks for. The others are only recognised. */
export type HookedHarness = { [Key in Name]: (typeof HARNESSES)[Key] extends FullHarness ? Key : never }[Name];

export const HOOKED_HARNESSES = Object.keys(HARNESSES).filter(
  (name): name is HookedHarness => "loadDialect" in HARNESSES[name as Name],
);

export const FULL_HARNESSES: readonly FullHarness[] = HOOKED_HARNESSES.map((name) => HARNESSES[name]);

/** The names of the hooked harnesses as help texts list them: "a, b or c". */
export const HARNESS_CHOICES = `${HOOKED_HARNESSES.slice(0, -1).join(", ")} or ${HOOKED_HARNESSES.at(-1)}`;

export const isHooked = (name: string | undefined): name is HookedHarness =>
  HOOKED_HARNESSES.includes(name as HookedHarness);

/** A caller may give any name for its harness, so the name may be unknown. */
export const harnessNamed = (name: string): Harness | undefined =>
  Object.hasOwn(HARNESSES, name) ? HARNESSES[name as Name] : undefined;

/** The environment for a harness that Vouch starts, which would otherwise be taken for the one that started Vouch. */
export function withoutHarnessVariables(env: Environment): Environment {
  const inherited = Object.values(HARNESSES).flatMap(({ variables }) => [
    ...variables.markers,
    variables.projectFolder,
  ]);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !inherited.includes(name)));
}

/** Joins one pattern of every hooked harness into the source of one non-capturing group. */
export const anyHarnessPattern = (key: "preambleTags" | "notificationTag" | "editPrograms"): string =>
  `(?:${FULL_HARNESSES.flatMap((harness) => harness[key]?.source ?? []).join("|")})`;
