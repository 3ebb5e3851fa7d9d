import * as z from "zod/mini";
import { VouchError } from "../../../core/errors/errors.ts";
import { described, line, reference } from "../../../core/input/input-fields.ts";
import {
  anyJson,
  batchOf,
  exact,
  identifier,
  picks,
  pointer,
  quoted,
  reasonField,
} from "../../../core/work/work-fields.ts";
import { isEqual, type Json } from "../../../util/json/json.ts";
import { pointerLabel, valueAt } from "../../../util/json/pointer.ts";
import { requireExpected } from "../checks/rule-engine.ts";
import { bindingOf, type Evidence, picked, requireCurrent } from "../document/cited-sources.ts";
import { OPERATORS, type Rule, type Work } from "../document/document.ts";
import { quotationIn } from "../document/quotations.ts";
import { itemNamed, replaced } from "../record/record.ts";
import { revise } from "../work-context/feedback.ts";
import { contribution, defineWorkWrite, overrule, type WorkContext } from "../work-context/work-context.ts";

function ruleSchema() {
  return z.strictObject({
    id: identifier(),
    path: pointer(),
    op: z.enum(OPERATORS),
    expected: z.optional(anyJson()),
    requirement: z.optional(line()),
    when: z.optional(z.strictObject({ path: pointer(), equals: anyJson() })),
    scopePath: z.optional(pointer()),
    source: z.optional(quoted()),
    selection: z.optional(z.strictObject({ ref: reference(), pick: picks() })),
  });
}

type RuleInput = z.output<ReturnType<typeof ruleSchema>>;

/** The value that names the current context. */
export function scopeIn(artifact: Json | undefined, scopePath: string): Json {
  const scope = valueAt(artifact, scopePath);
  if (scope !== undefined) return scope;
  throw new VouchError(
    "invalid_input",
    `The deliverable has nothing at the scope ${pointerLabel(scopePath)}.`,
    "Set it first.",
  );
}

function bind({ source, selection, ...rule }: RuleInput, artifact: Json | undefined, evidence: Evidence) {
  const { id, op, scopePath } = rule;
  requireExpected(id, op, rule.expected);
  if ((op === "includesSource") !== (selection !== undefined) || (selection && source)) {
    const hint = 'includesSource takes "selection":{"ref","pick"}; every other op may take "source":{"ref","quote"}.';
    throw new VouchError("invalid_input", `The evidence of ${id} does not fit its op.`, hint);
  }
  const selected = selection && requireCurrent(evidence, selection.ref);
  if (selected) picked(selected, selection.pick);
  return {
    ...rule,
    scope: scopePath === undefined ? undefined : scopeIn(artifact, scopePath),
    source: source && quotationIn(requireCurrent(evidence, source.ref), source.quote),
    selection: selected && { ...bindingOf(selected), pick: selection.pick },
  };
}

const asJson = ({ author, revision, ...rule }: Rule): Json => JSON.parse(JSON.stringify(rule));

/** Adds a rule, or puts it in the place of the one with its id. To declare the same again changes nothing. */
export async function declare(
  workContext: WorkContext,
  work: Work,
  given: RuleInput,
  evidence: Evidence,
): Promise<Work> {
  const rule: Rule = { ...contribution(workContext, given.id), ...bind(given, work.artifact, evidence) };
  const old = work.rules.find(({ id }) => id === rule.id);
  if (!old) return { ...work, rules: [...work.rules, rule] };
  if (isEqual(asJson(old), asJson(rule))) return work;
  return { ...(await overrule(workContext, work, old)), rules: replaced(work.rules, rule) };
}

async function declareAll(workContext: WorkContext, act: string, rules: readonly RuleInput[]) {
  const ids = rules.map(({ id }) => id);
  const repeated = ids.find((id, index) => ids.indexOf(id) < index);
  if (repeated)
    throw new VouchError(
      "invalid_input",
      `The batch has the rule ${repeated} twice.`,
      "Give each rule an id of its own.",
    );
  const evidence = await workContext.gather(
    rules.flatMap(({ source, selection }) => [source?.ref ?? [], selection?.ref ?? []].flat()),
  );
  let { work } = workContext;
  for (const rule of rules) work = await declare(workContext, work, rule, evidence);
  return { ids, ...(await revise(workContext, { act, work, reasons: ids })) };
}

export const artifactRule = defineWorkWrite({
  summary: "Declare a rule on the deliverable, or update the one with its id",
  fields: () => ({
    rule: exact(
      ruleSchema(),
      "id, path and op; and as needed expected, source, selection, when, scopePath, requirement",
    ),
  }),
  handler: (workContext, { rule }) => declareAll(workContext, "artifact-rule", [rule]),
});

export const artifactRules = defineWorkWrite({
  summary: "Declare several rules at once: all of them, or none",
  fields: () => ({ rules: exact(batchOf(ruleSchema()), "The rules") }),
  handler: (workContext, { rules }) => declareAll(workContext, "artifact-rules", rules),
});

export const artifactUnrule = defineWorkWrite({
  summary: "Remove a rule. It stays in history, with the reason",
  fields: () => ({ id: described(identifier(), "The rule"), reason: reasonField() }),
  async handler(workContext, { id, reason }) {
    const work = await overrule(
      workContext,
      workContext.work,
      itemNamed(workContext, workContext.work.rules, id, "rule"),
    );
    return revise(workContext, {
      act: "artifact-unrule",
      work: { ...work, rules: work.rules.filter((rule) => rule.id !== id) },
      reasons: [`${id}: ${reason}`],
    });
  },
});
