import * as z from "zod/mini";
import { filled, line, listOf } from "../../core/input/input-fields.ts";
import { readYaml } from "../documents/yaml.ts";
import type { Bounds } from "../editing/bounds.ts";
import type { PassEffort } from "../review-runs/review-context.ts";

interface Pass {
  effort: PassEffort;
  /** Whether it may stand anywhere. The others go from the deepest change to the shallowest, in the order given here. */
  isFree?: true;
  /** Whether it proposes changes for the operator to choose from. */
  selects?: true;
  bounds?: Bounds;
}

const passes = {
  "split-out-a-treatment": { effort: "simple" },
  "narrow-overclaims": { effort: "judgment", bounds: { keys: ["description"] } },
  abstractions: { effort: "judgment", selects: true },
  "readability-and-flow": { effort: "judgment" },
  "plain-wording": { effort: "simple", selects: true },
  "opening-and-title": { effort: "judgment", bounds: { keys: ["title", "description"], mayRetitle: true } },
  "audit-a-prior-pass": { effort: "simple", isFree: true },
  "place-external-systems": { effort: "simple", isFree: true },
} satisfies Record<string, Pass>;

export type PassName = keyof typeof passes;

export const PASSES: Record<PassName, Pass> = passes;

const NAMES = Object.keys(PASSES) as PassName[];

export const ORDERED = NAMES.filter((name) => !PASSES[name].isFree);

function planSchema() {
  const entry = z.strictObject({ pass: z.enum(NAMES), scope: z.nullish(line()) });
  const bareName = z.transform((given: unknown) => (typeof given === "string" ? { pass: given } : given));
  return z.strictObject({
    purpose: filled(),
    defend: z.nullish(listOf(line())),
    passes: z.nullish(listOf(z.pipe(bareName, entry))),
    stop: z.nullish(line()),
  });
}

export interface Plan {
  purpose: string;
  defend: string[];
  passes: { pass: PassName; scope?: string | null | undefined }[];
  stop: string | null;
}

/** Refuses a bad plan with the line at fault. */
export function parsePlan(file: string, text: string): Plan {
  const hint =
    "A plan has purpose, defend (a list of claims), passes (each a pass, with an optional scope) and stop (null, or a reason).";
  const { value, faultAt } = readYaml(file, text, planSchema(), hint);
  const passes = value.passes ?? [];
  for (const [index, { pass }] of passes.entries()) {
    const earlier = passes.slice(0, index).map((entry) => entry.pass);
    if (earlier.includes(pass)) throw faultAt(["passes", index], `${pass} is listed twice.`, "List each pass once.");
    const shallower = !PASSES[pass].isFree && earlier.find((other) => ORDERED.indexOf(other) > ORDERED.indexOf(pass));
    if (shallower)
      throw faultAt(
        ["passes", index],
        `${pass} must come before ${shallower}.`,
        `The order is: ${ORDERED.join(", ")}.`,
      );
  }
  if (value.passes == null && value.stop == null) throw faultAt([], "passes is required.", hint);
  return { purpose: value.purpose, defend: value.defend ?? [], passes, stop: value.stop ?? null };
}
