import type { Measurement } from "../../core/measurement/measurement.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { shellWord, someOf } from "../../util/text/text.ts";
import type { WatchedPath } from "../evidence/watched-paths.ts";
import { unjudged } from "./check-runs.ts";

// A check can rest on paths being absent or present. No result is stored: each look measures them again.

export function judgePaths(
  check: string,
  watched: readonly WatchedPath[],
  measurement: Measurement | undefined,
  taskFlag: string,
): Requirement {
  const looked = watched.map((row) => {
    const isHere = measurement?.place.machine === row.machine;
    return { ...row, state: (isHere && measurement.paths.find(({ path }) => path === row.path)?.state) || "elsewhere" };
  });
  const describe = (rows: typeof looked) =>
    someOf(
      rows.map(
        ({ path, state, machine }) => `${path} is ${state === "elsewhere" ? `to be measured on ${machine}` : state}`,
      ),
    );
  const amiss = looked.filter(({ state, expected }) => state !== expected);
  const wrong = amiss.filter(({ state }) => state === "present" || state === "absent");
  const first = wrong[0] ?? amiss[0];
  if (!first) return unjudged(check, "passed", describe(looked));
  return {
    ...unjudged(check, wrong.length > 0 ? "failed" : "unavailable", describe(wrong.length > 0 ? wrong : amiss)),
    changed: wrong.map(({ path }) => path),
    next: `vouch verify ${check}${taskFlag} --${first.expected} ${shellWord(first.path)}`,
  };
}
