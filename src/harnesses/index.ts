// The registry of harnesses, through which the rest of Vouch asks about the programs that run agents.

import type { Environment } from "../system/environment/environment.ts";
import { claude } from "./claude/index.ts";
import { codex } from "./codex/index.ts";
import { copilot } from "./copilot/index.ts";
import { cursor } from "./cursor/index.ts";
import { gemini } from "./gemini/index.ts";
import type { FullHarness, Harness } from "./interface/interface.ts";
import { opencode } from "./opencode/index.ts";

/** Each key is a name that users type and the ledger stores. If several harnesses fit, the first is chosen. */
export const HARNESSES = { claude, codex, gemini, copilot, opencode, cursor };

/** The name of a harness that Vouch has hooks for. A caller may also give a name that is none of these. */
export type HookedHarness = keyof typeof HARNESSES;

export const HOOKED_HARNESSES = Object.keys(HARNESSES) as HookedHarness[];

export const FULL_HARNESSES: readonly FullHarness[] = HOOKED_HARNESSES.map((name) => HARNESSES[name]);

/** The names of the hooked harnesses as help texts list them: "a, b or c". */
export const HARNESS_CHOICES = `${HOOKED_HARNESSES.slice(0, -1).join(", ")} or ${HOOKED_HARNESSES.at(-1)}`;

export const isHooked = (name: string | undefined): name is HookedHarness =>
  HOOKED_HARNESSES.includes(name as HookedHarness);

/** A caller may give any name for its harness, so the name may be unknown. */
export const harnessNamed = (name: string): Harness | undefined =>
  Object.hasOwn(HARNESSES, name) ? HARNESSES[name as HookedHarness] : undefined;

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

/** The harnesses that also run the hooks and MCP servers in the settings of this one. */
export const borrowersOf = (harness: string): HookedHarness[] =>
  HOOKED_HARNESSES.filter((name) => HARNESSES[name].borrows?.from === harness);

/** The programs of agents without hooks that `setup` knows. */
export const OTHER_PROGRAMS = ["aider", "amp", "auggie", "crush", "droid", "kiro-cli", "qwen", "windsurf"] as const;
