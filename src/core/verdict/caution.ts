// A caution is a reason to look at a change. Unlike a concern, it leaves the verdict alone.

import { plural, someOf, unique } from "../../util/text/text.ts";
import { LIMITS } from "../input/limits.ts";
import type { Requirement } from "./verdict.ts";

/** What shows each kind: the change's files, a run of its tests, or the handoff, with who ran its checks and what its holder and a model said. */
export const CAUTION_SOURCES = {
  "no-change": "files",
  "only-tests": "files",
  "cannot-fail": "files",
  stub: "files",
  "swallowed-error": "files",
  suppression: "files",
  threshold: "files",
  sensitive: "files",
  dependency: "files",
  untested: "run",
  retried: "run",
  unnoticed: "run",
  remaining: "handoff",
  "not-checked": "handoff",
  "model-finding": "handoff",
  "older-vouch": "handoff",
} as const;

export type CautionKind = keyof typeof CAUTION_SOURCES;

export const CAUTION_KINDS = Object.keys(CAUTION_SOURCES) as [CautionKind, ...CautionKind[]];

export interface Caution {
  kind: CautionKind;
  /** These two are null where there is no one place. */
  path: string | null;
  line: number | null;
  message: string;
}

export const plainCaution = (kind: CautionKind, message: string): Caution => ({
  kind,
  path: null,
  line: null,
  message,
});

export function describeCaution({ path, line, message }: Caution): string {
  return path === null ? message : `${path}${line ? `:${line}` : ""}: ${message}`;
}

export function uniqueCautions(cautions: readonly Caution[]): Caution[] {
  const keyOf = ({ kind, path, line, message }: Caution) => JSON.stringify([kind, path, line, message]);
  return [...new Map(cautions.map((caution) => [keyOf(caution), caution])).values()];
}

/** The last that is kept of a kind stands for the rest of that kind. */
export function withinLimit(cautions: readonly Caution[]): Caution[] {
  return unique(cautions.map(({ kind }) => kind)).flatMap((kind) => {
    const all = cautions.filter((caution) => caution.kind === kind);
    if (all.length <= LIMITS.cautionsOfAKind) return all;
    const rest = all.slice(LIMITS.cautionsOfAKind - 1);
    const places = someOf(unique(rest.flatMap(({ path }) => path ?? [])));
    return [
      ...all.slice(0, -rest.length),
      plainCaution(kind, `${plural(rest.length, "more place")} like that, in ${places}`),
    ];
  });
}

/** The cautions of the runs that decided these requirements, each once. */
export function cautionsOfRuns(requirements: readonly Requirement[]): Caution[] {
  return uniqueCautions(requirements.flatMap(({ cautions = [] }) => cautions));
}

export function cautionsOfHolder(said: { remaining: readonly string[]; not_checked: readonly string[] }): Caution[] {
  return [
    ...said.not_checked.map((text) => plainCaution("not-checked", `the holder did not check: ${text}`)),
    ...said.remaining.map((text) => plainCaution("remaining", `the holder left: ${text}`)),
  ];
}
