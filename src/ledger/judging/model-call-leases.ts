import * as z from "zod/mini";
import { DAY } from "../../core/input/duration.ts";
import { line, name, positive } from "../../core/input/input-fields.ts";
import { MODEL_CALL_LEASE, type ModelCallLease } from "../../core/model-call/model-call.ts";
import { actorKey } from "../../core/operation/caller.ts";
import type { Row } from "../../store/store.ts";
import { type Context, defineOperation } from "../context/context.ts";

// Identical requests share one call, whichever process or machine they come from. The first takes the lease and keeps
// renewing it. The others watch it, and then use the stored answer, share the failure, or take the lease over.

/** Longer than a call and its retry can take. */
const KEPT_FOR = 3 * DAY;

const leaseFields = () => ({ request: name(), round: positive() });

/** A renewal may also lie in the future, since the machines on one PostgreSQL ledger have clocks of their own. */
const isRunning = ({ now }: Context, { renewed_at }: Row<"model_turns">) =>
  renewed_at !== null && Math.abs(now - renewed_at) < MODEL_CALL_LEASE;

const leaseOf = ({ db }: Context, request: string) =>
  db.selectFrom("model_turns").selectAll().where("request", "=", request).executeTakeFirst();

/** `request` is a hash of all that the call depends on, so only someone who may read all that can name the lease. */
export async function takeLease(
  context: Context,
  request: string,
): Promise<{ turn: ModelCallLease } | { awaited: ModelCallLease }> {
  const { db, caller, now } = context;
  const last = await leaseOf(context, request);
  if (last && isRunning(context, last)) return { awaited: { request, round: last.round } };
  const round = (last?.round ?? 0) + 1;
  await db
    .deleteFrom("model_turns")
    .where((lease) => lease.or([lease("request", "=", request), lease("at", "<", now - KEPT_FOR)]))
    .execute();
  await db
    .insertInto("model_turns")
    .values({ request, round, actor: actorKey(caller), at: now, renewed_at: now })
    .execute();
  return { turn: { request, round } };
}

async function saveLease(
  { db, caller }: Context,
  { request, round }: ModelCallLease,
  changes: Partial<Row<"model_turns">>,
) {
  await db
    .updateTable("model_turns")
    .set(changes)
    .where((lease) => lease.and({ request, round, actor: actorKey(caller) }))
    .where("renewed_at", "is not", null)
    .execute();
  return {};
}

export const renewLease = defineOperation({
  summary: "Say that a call to a model is still under way",
  effect: "write",
  input: () => z.strictObject(leaseFields()),
  handler: (context, lease) => saveLease(context, lease, { renewed_at: context.now }),
});

export const endLease = defineOperation({
  summary: "Say that a call to a model is over, with its failure for those who wait",
  effect: "write",
  input: () => z.strictObject({ ...leaseFields(), failure: z.optional(line()) }),
  handler: (context, { failure = null, ...lease }) => saveLease(context, lease, { renewed_at: null, failure }),
});

export const watchLease = defineOperation({
  summary: "Say whether another's call to a model is still under way, or how it failed",
  effect: "read",
  input: () => z.strictObject(leaseFields()),
  async handler(context, { request, round }): Promise<{ running: boolean; failure: string | null }> {
    const lease = await leaseOf(context, request);
    if (lease?.round !== round) return { running: false, failure: null };
    return { running: isRunning(context, lease), failure: lease.failure };
  },
});
