import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { filled, listOf, name, optional } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Row } from "../../store/store.ts";
import { compareText, quoted } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";

/** An interface that a task provides or consumes, so that tasks which touch the same one can find each other. */
export type ContractItem = Omit<Row<"contracts">, "task_id">;

export const contractName = () => filled(LIMITS.pathLength);

function contractItem() {
  const word = () => z.optional(name().check(z.toLowerCase()));
  return z.strictObject({ name: contractName(), side: z.enum(["provides", "consumes"]), op: word(), state: word() });
}

export const contractsField = () =>
  optional(
    listOf(z.lazy(contractItem)),
    "Interfaces that it provides or consumes, with an op such as add, change or remove",
  );

export async function contractsOf({ db }: Context, taskId: number): Promise<ContractItem[]> {
  const items = await db
    .selectFrom("contracts")
    .select(["name", "side", "op", "state"])
    .where("task_id", "=", taskId)
    .execute();
  return items.sort((a, b) => compareText(b.side, a.side) || compareText(a.name, b.name));
}

/** An item that the task already has keeps whatever is not given anew. */
export async function saveContracts(
  context: Context,
  task_id: number,
  items: readonly z.output<ReturnType<typeof contractItem>>[] = [],
  dropped: readonly string[] = [],
): Promise<void> {
  if (items.length === 0 && dropped.length === 0) return;
  const { db } = context;
  for (const name of dropped) {
    const dropping = db.deleteFrom("contracts").where("task_id", "=", task_id).where("name", "=", name);
    if (!(await dropping.returning("name").executeTakeFirst()))
      throw new VouchError(
        "invalid_input",
        `The task has no contract item ${quoted(name)}.`,
        "See what it has with: vouch show ID",
      );
  }
  for (const item of items) {
    await db
      .insertInto("contracts")
      .values({ task_id, ...item })
      .onConflict((conflict) => conflict.columns(["task_id", "side", "name"]).doUpdateSet(item))
      .execute();
  }
  if ((await contractsOf(context, task_id)).length > LIMITS.listLength)
    throw new VouchError(
      "invalid_input",
      `A task can have ${LIMITS.listLength} contract items.`,
      "Split it into subtasks.",
    );
}
