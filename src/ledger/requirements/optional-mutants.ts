// Mutants that were tried though the task does not require it. Their findings count for as long as their run is fresh.

import { MUTATION_CHECK } from "../../core/task/task.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import type { ProofTarget } from "../evidence/evidence.ts";
import type { Run } from "../evidence/runs.ts";

/** Such a run passes whatever it finds, so it cannot meet a requirement that is added later. */
export const isOptionalMutation = ({ check, result }: Run): boolean =>
  check === MUTATION_CHECK && result?.outcome === "passed" && !result.required;

export const optionalMutants = ({ mutation }: ProofTarget, runs: readonly Run[]): Run[] =>
  mutation ? [] : runs.filter(isOptionalMutation);

/** Cautions go with the first check. Findings that the project has raised need review, as a requirement of their own. */
export function withFindingsOf(mutants: Requirement, checks: Requirement[]): Requirement[] {
  if (mutants.state === "needs-review") return [...checks, mutants];
  const [first, ...others] = checks;
  if (!first || mutants.state !== "passed" || !mutants.cautions) return checks;
  return [{ ...first, cautions: [...(first.cautions ?? []), ...mutants.cautions] }, ...others];
}
