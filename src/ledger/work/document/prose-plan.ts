import * as z from "zod/mini";
import { VouchError } from "../../../core/errors/errors.ts";
import { line, listOf, reference } from "../../../core/input/input-fields.ts";
import { LIMITS } from "../../../core/input/limits.ts";
import { batchOf, pointer } from "../../../core/work/work-fields.ts";
import { briefJson, canonicalKey, isContainer, type Json } from "../../../util/json/json.ts";
import { isWithinPointer, pointerLabel, valueAt } from "../../../util/json/pointer.ts";
import { unique } from "../../../util/text/text.ts";
import { canonicalRef, type Evidence, type Readable, select } from "./cited-sources.ts";
import type { Plan } from "./document.ts";

// An evidence plan, and what it reads out of its sources.

export type ProsePlan = Omit<Plan, "targets">;

export function planFields() {
  return {
    requirements: z.strictObject({ ref: reference(), path: pointer(), key: pointer(), bundles: pointer() }),
    context: z.optional(z.strictObject({ source: pointer(), target: pointer() })),
    targets: z.strictObject({
      path: pointer(),
      key: pointer(),
      citations: pointer(),
      document: pointer(),
      quote: pointer(),
    }),
    sources: batchOf(z.strictObject({ ref: reference(), document: z.optional(pointer()), text: pointer() })),
    bindings: listOf(z.strictObject({ fact: line(), ref: reference(), path: pointer() }), LIMITS.workItems),
  };
}

export const refsIn = ({ requirements, sources, bindings }: ProsePlan): string[] =>
  unique([requirements, ...sources, ...bindings].map(({ ref }) => ref));

/** The plan with each source named by its canonical id. */
export function withCanonicalRefs<Some extends ProsePlan>(plan: Some, evidence: Evidence): Some {
  const named = <Part extends { ref: string }>(part: Part) => ({ ...part, ref: canonicalRef(part.ref, evidence) });
  return {
    ...plan,
    requirements: named(plan.requirements),
    sources: plan.sources.map(named),
    bindings: plan.bindings.map(named),
  };
}

export interface Required {
  key: Json;
  /** Any one of these sets of facts is enough. */
  bundles: string[][];
}

export interface Original {
  ref: string;
  /** What citations call it. */
  document: Json;
  texts: string[];
}

export interface Fact {
  fact: string;
  ref: string;
  /** Undefined where its source cannot be relied on. */
  selection: string | undefined;
}

/** What a plan's sources say, as far as they can be relied on. */
export interface Reading {
  required: Required[] | undefined;
  context: Json | undefined;
  originals: Original[];
  facts: Fact[];
}

const invalidPlan = (message: string) =>
  new VouchError("invalid_input", message, "Correct the plan, or the source that it reads.");

const isFactList = (bundle: Json) =>
  Array.isArray(bundle) && bundle.length > 0 && bundle.every((fact) => typeof fact === "string");

function requiredIn(source: Readable, { path, key, bundles }: Plan["requirements"]): Required[] {
  const rows = select(source, path);
  if (!Array.isArray(rows) || rows.length === 0)
    throw invalidPlan(`${source.ref} has no list of requirements at ${pointerLabel(path)}.`);
  const required = rows.map((row, index) => {
    const [id, alternatives] = [valueAt(row, key), valueAt(row, bundles)];
    if (id === undefined || isContainer(id))
      throw invalidPlan(`The requirement ${path}/${index} of ${source.ref} has no key at ${pointerLabel(key)}.`);
    if (!Array.isArray(alternatives) || alternatives.length === 0 || !alternatives.every(isFactList))
      throw invalidPlan(
        `The requirement ${briefJson(id)} of ${source.ref} needs lists of facts at ${pointerLabel(bundles)}, such as [["a","b"],["c"]].`,
      );
    return { key: id, bundles: alternatives as string[][] };
  });
  if (unique(required.map(({ key }) => canonicalKey(key))).length < required.length)
    throw invalidPlan(`Two requirements of ${source.ref} have the same key.`);
  return required;
}

const stringsIn = (value: Json): string[] =>
  typeof value === "string" ? [value] : isContainer(value) ? Object.values(value).flatMap(stringsIn) : [];

/** `reliable` gives only the sources that can be relied on. A plan that does not fit those is refused. */
export function readPlan(plan: ProsePlan, reliable: Evidence): Reading {
  const contract = reliable(plan.requirements.ref);
  const originals = plan.sources.flatMap(({ ref, document, text }) => {
    const source = reliable(ref);
    return source
      ? [
          {
            ref,
            document: document === undefined ? ref : select(source, document),
            texts: stringsIn(select(source, text)),
          },
        ]
      : [];
  });
  const namesake = originals.find((one) =>
    originals.some((other) => other.ref !== one.ref && canonicalKey(other.document) === canonicalKey(one.document)),
  );
  if (namesake) throw invalidPlan(`Two sources are both the document ${briefJson(namesake.document)}.`);

  const facts = plan.bindings.map(({ fact, ref, path }) => {
    if (!plan.sources.some((source) => source.ref === ref && isWithinPointer(path, source.text)))
      throw invalidPlan(
        `The fact ${briefJson(fact)} is bound to ${pointerLabel(path)} of ${ref}, which is not in the text of one of the plan's sources.`,
      );
    const source = reliable(ref);
    const selection = source && select(source, path);
    if (source && (typeof selection !== "string" || selection.trim() === ""))
      throw invalidPlan(`The fact ${briefJson(fact)} must be bound to a string that is not empty.`);
    return { fact, ref, selection: selection as string | undefined };
  });
  const context = contract && plan.context && select(contract, plan.context.source);
  return { required: contract && requiredIn(contract, plan.requirements), context, originals, facts };
}
