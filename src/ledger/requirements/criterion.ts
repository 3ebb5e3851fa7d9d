// A criterion: a sentence in plain words, which only a reviewer can settle.

import { plainConcern } from "../../core/verdict/concern.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import type { ProofTarget } from "../evidence/evidence.ts";
import { approveStep, requirementNamed } from "./builders.ts";
import type { RequirementKind } from "./interface.ts";

export const kind: RequirementKind = { judge: criteriaOf };

export function criteriaOf(target: Pick<ProofTarget, "ref" | "criteria">): Requirement[] {
  return target.criteria.map((text, index) => ({
    ...requirementNamed("criterion", `criterion ${index + 1}`).is("needs-review", text, approveStep(target)),
    // The concern is named by its words, since dropping another criterion renumbers this one.
    concerns: [plainConcern("criterion", `criterion:${text}`, text)],
  }));
}
