import { VouchError } from "../../core/errors/errors.ts";
import { isSuppliedCheck, MUTATION_CHECK, REGRESSION_CHECK } from "../../core/task/task.ts";
import type { Restriction } from "../../store/store.ts";
import { unique } from "../../util/text/text.ts";
import { raiseLabel } from "../access/label.ts";
import { isPerson } from "../access/permissions.ts";
import type { Context } from "../context/context.ts";
import type { Task } from "../tasks/tasks.ts";
import { confiningTasks } from "./confinement.ts";
import { type Definition, nameIn, readableInForce, requireDefinition } from "./definitions.ts";

// What a task takes from its definition.

type Bindable = Pick<
  Task,
  "checks" | "reviews" | "criteria" | "regression" | "mutation" | "terms" | "audience" | "level"
>;

export type Bound = Bindable & Pick<Task, "definition">;

/** The task's fields under this definition, without what it had taken from another. */
export function bound(task: Bindable, definition: Definition): Bound {
  const { verify_with: _, ...terms } = definition.terms;
  const old = task.terms;
  const has_own_checks = old?.has_own_checks ?? Boolean(task.checks?.length);
  const taken = has_own_checks ? [] : terms.checks;
  const checks = unique([...taken, ...(task.checks ?? []).filter((name) => !old?.checks.includes(name))]);
  const keepsRegression = task.regression === 1 && !old?.checks.includes(REGRESSION_CHECK);
  const keepsMutation = task.mutation === 1 && !old?.checks.includes(MUTATION_CHECK);
  return {
    definition: definition.ref,
    terms: { ...terms, checks: taken, has_own_checks },
    checks: checks.filter((name) => !isSuppliedCheck(name)),
    reviews: unique([...terms.reviews, ...task.reviews.filter((review) => !old?.reviews.includes(review))]),
    criteria: unique([...terms.criteria, ...task.criteria.filter((text) => !old?.criteria.includes(text))]),
    regression: keepsRegression || taken.includes(REGRESSION_CHECK) ? 1 : 0,
    mutation: keepsMutation || taken.includes(MUTATION_CHECK) ? 1 : 0,
    ...noWiderThan(task, definition, definition.ref),
  };
}

/** A task shows the terms that it took, so it must be restricted at least as tightly as their source. */
function noWiderThan(task: Restriction, source: Restriction, ref: string): Restriction {
  if (task.audience !== null && source.audience !== null && task.audience !== source.audience) {
    const hint = "Give the task the same group, or none.";
    throw new VouchError("not_allowed", `${ref} is for another group than the task.`, hint);
  }
  return { audience: source.audience ?? task.audience, level: Math.max(task.level, source.level) };
}

/** A new task under the definition that it names, or else inherits from its parent or the task that its filer holds. */
export async function boundAtFiling(
  context: Context,
  draft: Bindable,
  named: string | undefined,
  parent: Task | null,
): Promise<Bound> {
  const held = await confiningTasks(context);
  if (held.includes(null)) {
    const hint = "Ask the owner to release it, or to let you read it again.";
    throw new VouchError("not_allowed", "You hold a task that you may no longer read, so you can file none.", hint);
  }
  const asked = named === undefined || named === "none" ? undefined : await requireDefinition(context, named);
  const sources = [...(parent?.definition ? [parent] : []), ...held].flatMap((task) => task ?? []);
  const [name, ...others] = unique(sources.map(({ definition }) => nameIn(definition ?? "")));
  const isChosen = named !== undefined && (name === undefined || isPerson(context));
  if (!isChosen && others.length > 0) {
    const hint = "File it while you hold only one of them, or have a person name the definition.";
    throw new VouchError(
      "ambiguous_task",
      `It would inherit from ${sources.map(({ ref }) => ref).join(" and ")}.`,
      hint,
    );
  }
  const [source] = isChosen ? [] : sources;
  if (source && named !== undefined && asked?.name !== name) {
    const hint = "Leave the definition out. Only a person can give it another.";
    throw new VouchError("not_allowed", `It inherits ${name} from ${source.ref}.`, hint);
  }

  const definition = source ? await readableInForce(context, name ?? "") : asked;
  if (definition) raiseLabel(context, definition.level);
  if (!source) return definition ? bound(draft, definition) : { ...draft, definition: null };
  const inherited: Bound = {
    definition: source.definition,
    terms: source.terms,
    checks: unique([...(source.checks ?? []), ...(draft.checks ?? [])]),
    reviews: unique([...(source.terms?.reviews ?? []), ...draft.reviews]),
    criteria: unique([...(source.terms?.criteria ?? []), ...draft.criteria]),
    regression: source.terms?.checks.includes(REGRESSION_CHECK) ? 1 : draft.regression,
    mutation: source.terms?.checks.includes(MUTATION_CHECK) ? 1 : draft.mutation,
    ...noWiderThan(draft, source, source.ref),
  };
  // Where no version is in force, the task keeps the inherited one, and so waits in triage.
  return definition ? bound(inherited, definition) : inherited;
}
