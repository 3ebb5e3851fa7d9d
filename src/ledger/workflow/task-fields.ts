import * as z from "zod/mini";
import { checkName, line, listOf, name, optional, text } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { isSuppliedCheck } from "../../core/task/task.ts";
import { requiredReview } from "../../core/verdict/required-review.ts";
import { restrictionFields } from "../access/restriction.ts";
import { contractsField } from "../tasks/contract-items.ts";

export const taskFields = () => ({
  description: optional(text(), "What the task is about, at length"),
  priority: optional(z.union([z.number(), name()], "must be a number or a name"), "0 (first) to 4 (last); default 2"),
  labels: optional(listOf(name()), "Labels to add"),
  after: optional(listOf(name()), "Tasks that must be done first"),
  parent: optional(name(), "The task that this is a subtask of, or `none`"),
  assignee: optional(name(), "Who should do it, or `open` for anyone"),
  checks: optional(
    listOf(
      checkName().check(
        z.refine((name) => !isSuppliedCheck(name), "is required with `regression` or `mutation`, not by name"),
      ),
      LIMITS.checks,
    ),
    "Checks that must pass; `work` for the rules on its record and deliverable",
  ),
  regression: optional(z.boolean(), "Require tests that fail without the task's change"),
  mutation: optional(z.boolean(), "Require tests that notice when any changed line is broken"),
  reviews: optional(
    listOf(requiredReview(), LIMITS.checks),
    "Review gates that a note must pass, each as GATE:PATH; or `change`, for a model's review of the handoff",
  ),
  criteria: optional(listOf(line()), "Criteria in plain words, which a reviewer settles"),
  definition: optional(name(), "The task definition that it comes under, or `none`"),
  contracts: contractsField(),
  ...restrictionFields(),
});
