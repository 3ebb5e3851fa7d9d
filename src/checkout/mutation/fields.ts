import * as z from "zod/mini";
import { DAY, parseDuration } from "../../core/input/duration.ts";
import { name, optional } from "../../core/input/input-fields.ts";

export const mutationFields = () => ({
  mutate: optional(z.boolean(), "Break the changed lines one at a time in a copy, and name those that no test notices"),
  budget: optional(
    name().check(
      z.refine((value) => (parseDuration(value) ?? 2 * DAY) <= DAY, 'must be a duration such as "5m", up to 24h'),
    ),
    "How long the mutants may take (default: 2m)",
  ),
});
