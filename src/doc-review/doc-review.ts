// A model's reviews of Markdown against gates, and the editing workflows that build on them.
// This file has the requests that they take. They need no ledger, and learn of the checkout through a `ReviewContext`.

import * as z from "zod/mini";
import { described, filled, line, listOf, name, optional, positive, text } from "../core/input/input-fields.ts";
import { LIMITS } from "../core/input/limits.ts";
import { BUDGET_FORM, parseBudget } from "../core/model-call/spend.ts";
import { parseTimeout } from "./review-runs/timeout.ts";

const scopeFields = (criteria: string) => ({
  notes: optional(listOf(line(), LIMITS.pageItems), "Markdown files, or folders of them"),
  recursive: optional(z.boolean(), "Take the notes in a folder's folders too"),
  criteria: optional(listOf(filled(LIMITS.pathLength)), criteria),
});

export const statusInput = () =>
  z.strictObject({
    ...scopeFields("Gates, bundles and the lenses type, collection and critique (default: all but critique)"),
    fresh: optional(z.boolean(), "Only pairs with a fresh result"),
    stale: optional(z.boolean(), "Only pairs that a sweep would ask for: stale or missing"),
    outcomes: optional(
      listOf(z.enum(["pass", "warn", "fail", "report"])),
      "Only pairs whose last result is pass, warn, fail or report",
    ),
    limit: optional(positive(), "How many to show (default: 30, those that need attention first)"),
    format: optional(z.enum(["sarif"]), "`sarif` gives the findings as SARIF 2.1, for code review tools"),
  });

const callFields = () => ({
  profile: optional(name(), "The model's profile"),
  max_workers: optional(positive(LIMITS.workerJobs), "How many calls run at once (default: 4)"),
  budget: optional(
    name().check(z.refine((text) => parseBudget(text) !== undefined, `must be ${BUDGET_FORM}`)),
    `Stop asking once the run has used this: ${BUDGET_FORM}`,
  ),
  timeout: optional(
    name().check(
      z.refine((text) => parseTimeout(text) !== undefined, "must be seconds, or a duration such as 5m, up to 24h"),
    ),
    "How long one attempt may take (default: the profile's timeout)",
  ),
});

export const sweepInput = () =>
  z.strictObject({
    ...scopeFields("Gates, bundles and the lenses type, collection and critique"),
    all_gates: optional(z.boolean(), "Every bundle, with type and collection"),
    grouping: optional(z.enum(["pair", "bundle"]), "One call for each `pair` (default), or for each note and `bundle`"),
    ...callFields(),
    force: optional(z.boolean(), "Ask for pairs that have a fresh result too"),
    resume: optional(line(), "Go on with this run, or with the `last`. Answered calls are replayed"),
    dry_run: optional(z.boolean(), "Only count the calls"),
  });

const workflowFields = () => ({
  note: described(line(), "The Markdown file"),
  new_brief: optional(z.boolean(), "Take the note's brief as it is now, and do the work again under it"),
});

export const fullPassInput = () =>
  z.strictObject({
    ...workflowFields(),
    ...callFields(),
    direction: optional(text(LIMITS.lineLength), "What the note is to contribute, where a packet left that to you"),
    skip: optional(listOf(text(LIMITS.pathLength)), "Gates, bundles, lenses or reports to leave out of the surveys"),
    dry_run: optional(z.boolean(), "Only count the calls, and estimate their cost"),
  });

export function reviseInput() {
  const { max_workers: _, ...calls } = callFields();
  return z.strictObject({
    ...workflowFields(),
    plan: optional(line(), "A YAML file with the purpose, the claims to defend and the passes"),
    assess: optional(z.boolean(), "Have a model make the plan"),
    purpose: optional(line(), "For an assessment: what the note is for, and for whom"),
    defend: optional(listOf(line()), "For an assessment: claims that the plan must defend"),
    ...calls,
    profile_simple: optional(name(), "The profile for the simple passes"),
    profile_judgment: optional(name(), "The profile for the passes that take judgment"),
  });
}

export type FullPassRequest = z.output<ReturnType<typeof fullPassInput>>;
export type ReviseRequest = z.output<ReturnType<typeof reviseInput>>;
export type StatusRequest = z.output<ReturnType<typeof statusInput>>;
export type SweepRequest = z.output<ReturnType<typeof sweepInput>>;

export const runField = () => described(line(), "The run's folder, or `last`");
