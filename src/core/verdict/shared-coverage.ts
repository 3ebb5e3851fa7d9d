// A line is tested if any check ran it, so what one run says of untested lines holds only until the others are heard.

import { summarizeConcerns } from "./concern.ts";
import {
  coverageNotices,
  fileCoverage,
  type LineState,
  linesIn,
  scatteredCaution,
  shortfallOf,
  untestedCautions,
} from "./coverage.ts";
import { withNext } from "./requirement-states.ts";
import type { Coverage, FileCoverage } from "./run-evidence.ts";
import type { Requirement } from "./verdict.ts";

function combineFile(path: string, views: readonly FileCoverage[]): FileCoverage {
  // A check of another language says nothing against what the file's own tests show.
  const heard = views.some(({ unwatched }) => !unwatched) ? views.filter(({ unwatched }) => !unwatched) : views;
  const states = new Map<number, LineState>();
  for (const state of ["missed", "unknown", "ran"] as const)
    for (const view of state === "ran" ? views : heard)
      for (const line of linesIn(view[state])) states.set(line, state);
  return fileCoverage(path, states, { reason: heard.find(({ reason }) => reason)?.reason });
}

/** What several runs on the same content show together. */
export function combineCoverage(all: readonly Coverage[]): Coverage {
  const views = new Map<string, FileCoverage[]>();
  for (const file of all.flatMap(({ files }) => files)) views.set(file.path, [...(views.get(file.path) ?? []), file]);
  return {
    files: [...views].map(([path, own]) => combineFile(path, own)),
    minimum: Math.max(...all.map(({ minimum = 0 }) => minimum)),
    reason: all.every(({ reason }) => reason) ? all[0]?.reason : undefined,
  };
}

/** Takes `coverage` off the requirements, and leaves of each one's findings what all the runs together bear out. */
export function withSharedCoverage(requirements: readonly Requirement[]): Requirement[] {
  const all = requirements.flatMap(({ coverage }) => coverage ?? []);
  if (all.length < 2) return requirements.map(({ coverage: _, ...requirement }) => requirement);
  const combined = combineCoverage(all);
  const untested = untestedCautions(combined);
  const standing = new Set([...untested.map(({ path }) => path), ...(shortfallOf(combined) ? [null] : [])]);
  // Which file heads the caution on many small ones differs from run to run.
  if (scatteredCaution(combined)) for (const { path } of combined.files) standing.add(path);
  const isRaised = requirements.some(({ concerns }) =>
    concerns.some(({ raised, path }) => raised === "untested" && path),
  );
  const first = requirements.findIndex(({ coverage }) => coverage);

  return requirements.map(({ coverage, cautions: own = [], ...requirement }, index) => {
    const cautions = [
      ...own.filter(({ kind }) => kind !== "untested"),
      ...(index === first && !isRaised ? untested : []),
    ];
    const notices = [
      ...requirement.notices.filter(({ code }) => code !== "COVERAGE_UNKNOWN"),
      ...(index === first ? coverageNotices(combined) : []),
    ];
    const concerns = requirement.concerns.filter(({ raised, path }) => raised !== "untested" || standing.has(path));
    const shared = { ...requirement, concerns, notices, ...(cautions.length > 0 && { cautions }) };
    if (shared.state !== "needs-review" || concerns.length === requirement.concerns.length) return shared;
    return concerns.length > 0
      ? { ...shared, reason: summarizeConcerns(concerns) }
      : withNext({ ...shared, state: "passed", reason: null }, null);
  });
}
