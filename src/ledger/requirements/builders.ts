// The helpers that kinds of requirement are written with.

import { type Concern, summarizeConcerns } from "../../core/verdict/concern.ts";
import type { KindName } from "../../core/verdict/kind-traits.ts";
import { type NextStep, requirementIn, withNext } from "../../core/verdict/requirement-states.ts";
import type { Requirement, RequirementState } from "../../core/verdict/verdict.ts";
import type { ProofTarget } from "../evidence/evidence.ts";

export const startStep = ({ ref }: Pick<ProofTarget, "ref">): NextStep => ({
  action: "start",
  text: `vouch start ${ref}`,
});

export const approveStep = ({ ref }: Pick<ProofTarget, "ref">): NextStep => ({
  action: "approve",
  text: `vouch approve ${ref}`,
});

/** The step that has a checkout measured for the task. */
export const measureStep = (target: ProofTarget): NextStep =>
  target.started_at === null ? startStep(target) : { action: "inspect", text: `vouch status ${target.ref}` };

/** Makes one requirement, in whichever state it turns out to be. */
export function requirementNamed(kind: KindName, name: string) {
  const is = (state: RequirementState, reason: string | null, step: NextStep | null = null): Requirement =>
    withNext(requirementIn(state, { kind, name }, reason), step);
  return {
    is,
    /** It needs a reviewer to settle these concerns. */
    raises: (target: Pick<ProofTarget, "ref">, concerns: Concern[]): Requirement => ({
      ...is("needs-review", summarizeConcerns(concerns), approveStep(target)),
      concerns,
    }),
    /** It rests on files that nobody has measured. */
    isUnmeasured: (target: ProofTarget, why = "there is no checkout to measure it in"): Requirement =>
      target.started_at === null
        ? is("missing", "not started yet", measureStep(target))
        : is("unavailable", why, measureStep(target)),
  };
}
