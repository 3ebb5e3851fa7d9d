import { LIMITS } from "../../core/input/limits.ts";
import type { MeasuredPair, Measurement } from "../../core/measurement/measurement.ts";
import { type Concern, plainConcern, summarizeConcerns } from "../../core/verdict/concern.ts";
import { partsOfReview } from "../../core/verdict/required-review.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { shellWord, someOf, unique } from "../../util/text/text.ts";
import type { Task } from "../tasks/tasks.ts";
import { unjudged } from "./check-runs.ts";

/** A model's opinion counts only here, where the task names the gate: `fail` fails, and `warn` needs review. */
export function judgeReview(task: Task, review: string, measurement: Measurement | undefined): Requirement {
  const { gate, path } = partsOfReview(review);
  const sweep = `vouch review run gates ${shellWord(path)} --criteria ${gate}`;
  const judged = (state: Requirement["state"], reason: string, next: string | null): Requirement => ({
    ...unjudged(`review ${review}`, state, reason),
    kind: "review",
    next,
  });
  const measured = measurement?.reviews?.find((one) => one.review === review);
  if (!measured && task.started_at === null) return judged("missing", "not started yet", `vouch start ${task.ref}`);
  if (!measured) return judged("unavailable", "there is no checkout to measure it in", `vouch status ${task.ref}`);
  const { problem, pairs, altered } = measured;
  if (problem !== null || pairs.length === 0)
    return judged("unavailable", problem ?? `${gate} applies to no note there`, sweep.replace("run gates", "status"));

  const those = (state: MeasuredPair["state"]) => pairs.filter((pair) => pair.state === state);
  const which = ({ note, criterion }: MeasuredPair) => (pairs.length > 1 ? `${criterion} on ${note}: ` : "");
  const [failed] = those("fail");
  if (failed)
    return judged(
      "failed",
      which(failed) + failed.result?.finding,
      `mend what ${failed.result?.file} finds, then: ${sweep}`,
    );
  if (those("unbacked").length > 0)
    return judged("unavailable", "no model's answer on this machine bears its result out", `${sweep} --force`);
  const changed = unique(those("stale").flatMap((pair) => pair.changed));
  if (changed.length > 0)
    return {
      ...judged("stale", `${someOf(changed)} changed since the review`, sweep),
      changed: changed.slice(0, LIMITS.changedFilesNamed),
    };
  if (those("missing").length > 0) return judged("missing", "not reviewed yet", sweep);

  const concern = (id: string, path: string, message: string): Concern => ({
    ...plainConcern("gate", `gate:${id}`, message),
    path,
  });
  const concerns = [
    ...altered.map(({ path, why, version }) => concern(`${path}:${version}`, path, why)),
    ...those("warn").map(({ note, criterion, result }) =>
      concern(`${result?.version}`, note, `${criterion} warns: ${result?.finding}`),
    ),
  ];
  if (concerns.length > 0)
    return { ...judged("needs-review", summarizeConcerns(concerns), `vouch approve ${task.ref}`), concerns };
  return judged(
    "passed",
    `in the opinion of ${someOf(unique(pairs.map(({ result }) => result?.model ?? "an unnamed model")))}`,
    null,
  );
}
