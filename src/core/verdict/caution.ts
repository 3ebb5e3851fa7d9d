// A caution is a reason to look at a change. Unlike a concern, it leaves the verdict alone.

import type { Requirement } from "./verdict.ts";

/** What shows each kind: the change's files, a run of its tests, or the handoff, with what its holder and a model said. */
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
