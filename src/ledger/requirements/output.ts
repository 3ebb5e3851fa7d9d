// An output: a file that the task's definition names must exist. No result is stored: it is measured anew each time.

import * as z from "zod/mini";
import { texts } from "../../core/input/measured-fields.ts";
import { measureStep, requirementNamed } from "./builders.ts";
import type { RequirementKind } from "./interface.ts";

const measured = z.object({
  /** Those of the outputs that exist. */
  outputs: z.optional(texts),
});

export const kind: RequirementKind<{ outputs: string[] }, z.output<typeof measured>> = {
  plan: async (_, { terms }) => ({ outputs: terms?.outputs ?? [] }),

  measured,

  judge: (target, { measurement }) =>
    (target.terms?.outputs ?? []).map((path) => {
      const requirement = requirementNamed("output", `output ${path}`);
      if (!measurement?.outputs) return requirement.isUnmeasured(target);
      if (measurement.outputs.includes(path)) return requirement.is("passed", null);
      const text = `write ${path}, then: ${measureStep(target).text}`;
      return requirement.is("missing", "it does not exist", { action: "mend", text });
    }),
};
