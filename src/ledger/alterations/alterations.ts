import { type SqlBool, sql } from "kysely";
import * as z from "zod/mini";
import { name } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { FoundAlterations } from "../../core/measurement/change-facts.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { alterationKey, changedDeclaration, isAlteration, type OpenAlteration } from "../../core/verdict/alteration.ts";
import type { Concern } from "../../core/verdict/concern.ts";
import { insert } from "../../store/store.ts";
import { mayEnter } from "../access/reader.ts";
import { requireWritable } from "../access/write-access.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";
import { ownerColumns, subjectOf } from "../evidence/evidence.ts";
import { pinOf } from "../tasks/tasks.ts";

/** Where some concerns were found. */
interface Finding {
  task_id: number | null;
  contract_id: number | null;
  space: string;
  check: string;
  base: string | null;
}

/** Keeps the alterations among these concerns that the ledger has not seen yet. A raised caution is only about its own change. */
export async function saveAlterations(context: Context, concerns: readonly Concern[], found: Finding): Promise<void> {
  const { db, caller, now } = context;
  for (const concern of concerns.filter((one) => isAlteration(one) && one.kind !== "caution")) {
    const key = alterationKey(concern);
    if (await db.selectFrom("alterations").select("id").where("key", "=", key).executeTakeFirst()) continue;
    const { id, kind, message, path, stopped, inherited } = concern;
    await insert(db, "alterations", {
      key,
      concern: JSON.stringify({ id, kind, message, path, stopped }),
      check_name: found.check,
      base: found.base,
      space: found.space,
      // Whoever comes upon an alteration from before their start did not make it.
      task_id: inherited ? null : found.task_id,
      actor: inherited || found.task_id !== null || found.contract_id === null ? null : actorKey(caller),
      at: now,
    });
  }
}

export const openAlterations = defineOperation({
  summary: "List the latest alterations that nobody has approved",
  effect: "read",
  input: () => z.strictObject({}),
  async handler({ db, reader }): Promise<{ items: OpenAlteration[] }> {
    const isApproved = sql<SqlBool>`exists (select 1 from approvals where approvals.key = alterations.key
      and withdrawn_at is null and coalesce(approvals.space, alterations.space) = alterations.space)`;
    const rows = await db
      .selectFrom("alterations")
      .select(["concern", "check_name", "base", "space"])
      .where(({ not }) => not(isApproved))
      .orderBy("id", "desc")
      .limit(LIMITS.openAlterations)
      .execute();
    return {
      items: rows
        .filter(({ space }) => mayEnter(reader, space))
        .map(({ concern, check_name, base }) => ({ ...JSON.parse(concern), check: check_name, base })),
    };
  },
});

export const recordAlterations = defineOperation({
  summary: "Record the alterations in a branch, or in a task or contract that is being left",
  effect: "write",
  isForRunners: true,
  input: () => z.strictObject({ task: z.optional(name()) }),
  async handler(context, input, measured: FoundAlterations | undefined) {
    const { base, checks } = requireMeasured(measured);
    const subject = input.task === undefined ? undefined : await subjectOf(context, input.task);
    const owner = {
      ...(subject ? ownerColumns(subject.proof) : { task_id: null, contract_id: null }),
      space: subject?.task?.space ?? context.session.home,
    };
    requireWritable(context, owner.space);
    for (const { check, concerns, declaration } of checks) {
      const pinned = subject && pinOf(subject.proof, check);
      const repinned = pinned && declaration ? changedDeclaration(check, pinned, declaration) : [];
      const unseen = repinned.filter(({ id }) => !concerns.some((concern) => concern.id === id));
      await saveAlterations(context, [...concerns, ...unseen], { ...owner, check, base });
    }
    return {};
  },
});
