// Judges a check that rests on paths being absent or present. No result is stored: they are measured anew each time.

import type { BaseMeasurement } from "../../core/measurement/measurement.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { shellWord, someOf } from "../../util/text/text.ts";
import type { WatchedPath } from "../evidence/watched-paths.ts";
import { requirementNamed } from "./builders.ts";

export function judgePaths(
  check: string,
  watched: readonly WatchedPath[],
  measurement: BaseMeasurement | undefined,
  taskFlag: string,
): Requirement {
  const found = watched.map((row) => {
    const isHere = measurement?.place.machine === row.machine;
    return { ...row, state: (isHere && measurement.paths.find(({ path }) => path === row.path)?.state) || "elsewhere" };
  });
  const describe = (rows: typeof found) =>
    someOf(
      rows.map(
        ({ path, state, machine }) => `${path} is ${state === "elsewhere" ? `to be measured on ${machine}` : state}`,
      ),
    );
  const unmet = found.filter(({ state, expected }) => state !== expected);
  const wrong = unmet.filter(({ state }) => state === "present" || state === "absent");
  const first = wrong[0] ?? unmet[0];
  const requirement = requirementNamed("check", check);
  if (!first) return requirement.is("passed", describe(found));
  const text = `vouch verify ${check}${taskFlag} --${first.expected} ${shellWord(first.path)}`;
  const step = { action: "choose", text } as const;
  return wrong.length > 0
    ? { ...requirement.is("failed", describe(wrong), step), changed: wrong.map(({ path }) => path) }
    : requirement.is("unavailable", describe(unmet), step);
}
