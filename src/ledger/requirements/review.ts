// A review: a model must have found that notes pass a gate. Its `fail` fails the task, and its `warn` needs a reviewer.

import * as z from "zod/mini";
import { LIMITS } from "../../core/input/limits.ts";
import { anyText, hash, texts } from "../../core/input/measured-fields.ts";
import { CHANGE_REVIEW } from "../../core/verdict/change-review.ts";
import { type Concern, plainConcern } from "../../core/verdict/concern.ts";
import { partsOfReview } from "../../core/verdict/required-review.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { shellWord, someOf, unique } from "../../util/text/text.ts";
import type { ProofTarget } from "../evidence/evidence.ts";
import { requirementNamed } from "./builders.ts";
import { judgeChangeReview } from "./change-review.ts";
import type { RequirementKind } from "./interface.ts";

/** One note and one criterion of a required review. */
const pairSchema = z.object({
  note: anyText,
  criterion: anyText,
  /** `unbacked` is a result that no model's answer on this machine bears out. */
  state: z.enum(["pass", "warn", "fail", "stale", "missing", "unbacked"]),
  /** What made the result stale. */
  changed: texts,
  /** For a fresh result: the model, its first finding, its file, and a hash of the review with its inputs. */
  result: z.nullable(z.object({ model: z.nullable(anyText), finding: anyText, file: anyText, version: hash })),
});

export type MeasuredPair = z.output<typeof pairSchema>;

/** A change, since the task started, to which notes are judged or by what. `version` names what it was changed to. */
const alterationSchema = z.object({ path: anyText, why: anyText, version: hash });

export type Alteration = z.output<typeof alterationSchema>;

const reviewSchema = z.object({
  review: anyText,
  /** Why the review cannot be judged at all. */
  problem: z.nullable(anyText),
  pairs: z.array(pairSchema),
  altered: z.array(alterationSchema),
});

export type MeasuredReview = z.output<typeof reviewSchema>;

const measured = z.object({ reviews: z.optional(z.array(reviewSchema)) });

export const kind: RequirementKind<{ reviews: string[] }, z.output<typeof measured>> = {
  plan: async (_, { reviews }) => ({ reviews: reviews.filter((review) => review !== CHANGE_REVIEW) }),

  measured,

  judge: (target, { measurement }) =>
    target.reviews.map((review) =>
      review === CHANGE_REVIEW ? judgeChangeReview(target) : judgeReview(target, review, measurement),
    ),
};

export function judgeReview(
  target: ProofTarget,
  review: string,
  measurement: z.output<typeof measured> | undefined,
): Requirement {
  const requirement = requirementNamed("review", `review ${review}`);
  const found = measurement?.reviews?.find((one) => one.review === review);
  if (!found) return requirement.isUnmeasured(target);

  const { problem, pairs } = found;
  const { gate, path } = partsOfReview(review);
  const selection = `${shellWord(path)} --criteria ${gate}`;
  if (problem !== null || pairs.length === 0) {
    const text = `vouch review status ${selection}`;
    return requirement.is("unavailable", problem ?? `${gate} applies to no note there`, { action: "inspect", text });
  }

  const sweep = { action: "run", text: `vouch review run gates ${selection}` } as const;
  const those = (state: MeasuredPair["state"]) => pairs.filter((pair) => pair.state === state);
  const [failed] = those("fail");
  if (failed) {
    const which = pairs.length > 1 ? `${failed.criterion} on ${failed.note}: ` : "";
    const text = `mend what ${failed.result?.file} finds, then: ${sweep.text}`;
    return requirement.is("failed", which + failed.result?.finding, { action: "mend", text });
  }
  if (those("unbacked").length > 0) {
    const forced = { ...sweep, text: `${sweep.text} --force` };
    return requirement.is("unavailable", "no model's answer on this machine bears its result out", forced);
  }
  const changed = unique(those("stale").flatMap((pair) => pair.changed));
  if (changed.length > 0)
    return {
      ...requirement.is("stale", `${someOf(changed)} changed since the review`, sweep),
      changed: changed.slice(0, LIMITS.changedFilesNamed),
    };
  if (those("missing").length > 0) return requirement.is("missing", "not reviewed yet", sweep);

  const concerns = concernsOf(found.altered, those("warn"));
  if (concerns.length > 0) return requirement.raises(target, concerns);
  const models = unique(pairs.map(({ result }) => result?.model ?? "an unnamed model"));
  return requirement.is("passed", `in the opinion of ${someOf(models)}`);
}

function concernsOf(altered: readonly Alteration[], warnings: readonly MeasuredPair[]): Concern[] {
  const concern = (id: string, path: string, message: string) => ({
    ...plainConcern("gate", `gate:${id}`, message),
    path,
  });
  return [
    ...altered.map(({ path, why, version }) => concern(`${path}:${version}`, path, why)),
    ...warnings.map(({ note, criterion, result }) =>
      concern(`${result?.version}`, note, `${criterion} warns: ${result?.finding}`),
    ),
  ];
}
