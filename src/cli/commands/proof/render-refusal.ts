import type { LandingRefusal, Obstacle } from "../../../core/measurement/landing-facts.ts";
import { describeObstacle } from "../../../core/task/obstacle.ts";
import { placeOf, type Remark } from "../../../core/task/remark.ts";
import { indented } from "../../../util/text/escape.ts";
import { countFitting } from "../../../util/text/text.ts";
import type { Screen } from "../../output/output.ts";

/** What shows an obstacle: its lines, in at most `room` characters, and the way to its run. */
export function obstacleLines({ lines, run }: Pick<Obstacle, "lines" | "run">, room: number, screen: Screen): string[] {
  const fitting = screen.full ? lines.length : countFitting(lines, room);
  return [
    ...lines.slice(0, fitting).flatMap((line) => indented(line, "    ")),
    ...(fitting < lines.length ? ["    …"] : []),
    ...(run ? [screen.paint("dim", `    Whole log: vouch show ${run}`)] : []),
  ];
}

export function refusalLines(refusal: LandingRefusal, screen: Screen): string[] {
  return [
    `  On ${refusal.branch} it ${describeObstacle(refusal)}. Merge that branch, mend it, and hand it off again.`,
    ...obstacleLines(refusal, 1500, screen),
  ];
}

/** As many as fit in `room` characters, and a count of the rest. */
export function remarkLines(remarks: readonly Remark[], task: string, room: number, screen: Screen): string[] {
  const blocks = remarks.map((remark) => [
    `    ${placeOf(remark)}${remark.text ? `  ${screen.paint("dim", remark.text)}` : ""}`,
    ...indented(remark.message, "      "),
  ]);
  const texts = blocks.map((lines) => lines.join("\n"));
  const fitting = screen.full ? blocks.length : Math.max(1, countFitting(texts, room));
  const rest = blocks.length - fitting;
  return [
    ...blocks.slice(0, fitting).flat(),
    ...(rest > 0 ? [`    … and ${rest} more: vouch show ${task} --full`] : []),
  ];
}
