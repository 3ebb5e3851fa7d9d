import { VouchError } from "../../core/errors/errors.ts";
import { isoTime, MINUTE } from "../../core/input/duration.ts";
import { taskRef } from "../../core/input/refs.ts";
import { insert } from "../../store/store.ts";
import { isOnVisibleTask, visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { leaseOf } from "../context/settings.ts";
import { recordEvent } from "../events/events.ts";
import { type ClaimRelation, isDistinctHolder, relationToClaim } from "./claim-relation.ts";
import { type Claim, leaseCutoff, loadTask, type Task, withClaims } from "./tasks.ts";

export interface OwnClaim {
  claim: Claim;
  relation: ClaimRelation;
}

export const callersClaims = ({ db, caller }: Context) =>
  db.selectFrom("claims").selectAll().where("name", "=", caller.name);

/** Those of `claims` that the caller may act on, the best first. */
async function ownAmong(context: Context, claims: readonly Claim[]): Promise<OwnClaim[]> {
  const own: OwnClaim[] = [];
  for (const claim of claims) {
    const relation = relationToClaim(claim, context);
    if (relation === null) continue;
    if (relation !== "holds") {
      const overlapping = await callersClaims(context)
        .where((claims) => claims.or([claims("ended_at", "is", null), claims("ended_at", ">=", claim.started_at)]))
        .execute();
      if (isDistinctHolder(claim, context.caller, overlapping)) continue;
    }
    own.push({ claim, relation });
  }
  return own.sort((a, b) => Number(b.relation === "holds") - Number(a.relation === "holds"));
}

/** The caller's claim on the task. One that lapsed still counts until another takes the task. */
export async function ownClaim(context: Context, task: Task): Promise<OwnClaim | undefined> {
  return (await ownAmong(context, task.claims))[0];
}

/** The caller's open claims, for when no task is named. Without a session, nothing links a claim to another worktree. */
export async function ownClaims(context: Context): Promise<OwnClaim[]> {
  const own = await ownAmong(
    context,
    await callersClaims(context).where("ended_at", "is", null).orderBy("id").execute(),
  );
  return own.filter(({ relation }) => relation !== "follows" || context.caller.session !== null);
}

/** The tasks that "the task you hold" could mean: those in this worktree first, then unblocked, then live ones. */
export async function heldTasks(context: Context): Promise<Task[]> {
  const own = await ownClaims(context);
  if (own.length === 0) return [];
  const ids = own.map(({ claim }) => claim.task_id);
  const tasks = await withClaims(
    context,
    await visibleTasks(context).selectAll().where("id", "in", ids).orderBy("id").execute(),
  );
  const distance = (task: Task) => {
    const { claim, relation } = own.find(({ claim }) => claim.task_id === task.id) as OwnClaim;
    const drawbacks = [
      claim.worktree !== null && claim.worktree !== context.caller.worktree,
      task.status === "blocked",
      claim.renewed_at <= leaseCutoff(context),
      relation === "adopts",
    ];
    return drawbacks.reduce((sum, drawback) => 2 * sum + Number(drawback), 0);
  };
  const nearest = Math.min(...tasks.map(distance));
  return tasks.filter((task) => distance(task) === nearest);
}

/** The task that `ref` names, or else the one that the caller holds. */
export async function namedOrHeldTask(context: Context, ref: string | undefined): Promise<Task> {
  if (ref !== undefined) return loadTask(context, ref);
  const held = await heldTasks(context);
  if (held.length > 1) {
    const refs = held.map((task) => task.ref).join(", ");
    throw new VouchError(
      "ambiguous_task",
      `You hold ${refs}.`,
      "Name the one you mean; `run` and `note` take it as --task ID.",
    );
  }
  if (held[0]) return held[0];
  const last = await lastEndedClaim(context);
  if (last?.lost_because && (last.ended_at ?? 0) > leaseCutoff(context)) throw lostClaim(last);
  // A restarted session finds its predecessor's claim in this worktree, so the refusal points to that task and not to
  // new work.
  const { worktree } = context.caller;
  const here = await callersClaims(context)
    .where("ended_at", "is", null)
    .where("worktree", "=", worktree)
    .where(isOnVisibleTask(context, "claims.task_id"))
    .orderBy("id", "desc")
    .executeTakeFirst();
  if (here?.kind === context.caller.kind) throw heldByAnother(context, await loadTask(context, here.task_id), here);
  const other = await context.db
    .selectFrom("claims")
    .select(["name", "task_id"])
    .where("ended_at", "is", null)
    .where("renewed_at", ">", leaseCutoff(context))
    .where("worktree", "=", worktree)
    .where(isOnVisibleTask(context, "claims.task_id"))
    .orderBy("id", "desc")
    .executeTakeFirst();
  const beside = other ? ` ${other.name} holds ${taskRef(other.task_id)} in this worktree.` : "";
  throw new VouchError("no_task", `You hold no task.${beside}`, "Name one, or take one with: vouch next");
}

async function lastEndedClaim(context: Context, task?: Task): Promise<Claim | undefined> {
  const ended = await callersClaims(context)
    .where("ended_at", "is not", null)
    .where(isOnVisibleTask(context, "claims.task_id"))
    .$if(task !== undefined, (query) => query.where("task_id", "=", task?.id ?? 0))
    .orderBy("ended_at", "desc")
    .orderBy("id", "desc")
    .limit(20)
    .execute();
  return ended.find((claim) => relationToClaim(claim, context) === "holds");
}

function lostClaim(claim: Claim): VouchError {
  const ref = taskRef(claim.task_id);
  const hint = `Leave what you know with: vouch note "…" --task ${ref}`;
  return new VouchError("not_holder", `You no longer hold ${ref}: ${claim.lost_because}`, hint);
}

export function heldByAnother(context: Context, task: Task, holder: Claim): VouchError {
  const { caller } = context;
  const elsewhere = `${holder.session === caller.session ? "" : " in another session"}${holder.worktree ? ` from ${holder.worktree}` : ""}`;
  const where = holder.name === caller.name ? elsewhere : "";
  const message = `${task.ref} is held by ${holder.name}${where}, last active at ${isoTime(holder.renewed_at)}.`;
  return new VouchError("held_by_another", message, `Take it over with: vouch start ${task.ref} --reason "…"`);
}

/** Why the caller cannot act as the task's holder. */
export async function notHolder(context: Context, task: Task): Promise<VouchError> {
  const last = await lastEndedClaim(context, task);
  if (last?.lost_because) return lostClaim(last);
  if (task.holders[0]) return heldByAnother(context, task, task.holders[0]);
  return new VouchError("not_holder", `You have not started ${task.ref}.`, `Start it with: vouch start ${task.ref}`);
}

/**
 * Records that the caller works on the task. The claim moves to this session and worktree, and is revived if it had
 * lapsed.
 */
export async function useClaim(context: Context, { claim, relation }: OwnClaim): Promise<void> {
  const { kind, harness, session, subagent, machine, worktree } = context.caller;
  const place =
    worktree === null
      ? {}
      : { machine, worktree, origin: relation === "adopts" ? worktree : (claim.origin ?? worktree) };
  await context.db
    .updateTable("claims")
    .set({
      kind,
      harness: harness ?? claim.harness,
      ...(session !== null && { session, session_state: context.session.state }),
      ...((relation === "adopts" || claim.kind === null) && { subagent }),
      ...place,
      renewed_at: context.now,
    })
    .where("id", "=", claim.id)
    .execute();
  if (relation === "follows") {
    await recordEvent(context, claim.task_id, { type: "moved", from: claim.worktree, to: worktree });
    context.tell(
      "CLAIM_MOVED",
      `${taskRef(claim.task_id)} was being worked on in ${claim.worktree}. Only this worktree's files count now.`,
    );
  }
  if (relation === "adopts")
    await recordEvent(context, claim.task_id, { type: "adopted", from_session: claim.session });
}

export async function requireClaim(context: Context, task: Task): Promise<Claim> {
  const own = await ownClaim(context, task);
  if (!own) throw await notHolder(context, task);
  await useClaim(context, own);
  return own.claim;
}

export function addClaim({ db, caller, now, session }: Context, task: Task): Promise<number> {
  const { space: _project, ...holder } = caller;
  return insert(db, "claims", {
    ...holder,
    session_state: session.state,
    task_id: task.id,
    origin: caller.worktree,
    started_at: now,
    renewed_at: now,
  });
}

export async function addCoClaimant({ db, now }: Context, task: Task, name: string): Promise<void> {
  await insert(db, "claims", { name, task_id: task.id, started_at: now, renewed_at: now });
}

export async function endClaims(
  context: Context,
  claims: readonly Claim[],
  lostBecause: string | null = null,
): Promise<void> {
  if (claims.length === 0) return;
  const ids = claims.map(({ id }) => id);
  await context.db
    .updateTable("claims")
    .set({ ended_at: context.now, lost_because: lostBecause })
    .where("id", "in", ids)
    .execute();
}

/** A claim is renewed at most once a minute, unless the lease is so short that it would lapse in between. */
export function renewalInterval({ settings }: Pick<Context, "settings">): number {
  return Math.min(MINUTE, leaseOf(settings) / 4);
}

export const renewalCutoff = (context: Pick<Context, "now" | "settings">): number =>
  Math.floor(context.now - renewalInterval(context));

/**
 * Any call renews the caller's live claims. It does not revive a lapsed one, which must look free to its old holder
 * too.
 */
export async function renewClaims(context: Context): Promise<void> {
  const due = await callersClaims(context)
    .where("ended_at", "is", null)
    .where("renewed_at", ">", leaseCutoff(context))
    .where("renewed_at", "<=", renewalCutoff(context))
    .execute();
  const ids = (await ownAmong(context, due))
    .filter(({ relation }) => relation === "holds" || (relation === "follows" && context.caller.session !== null))
    .map(({ claim }) => claim.id);
  if (ids.length === 0) return;
  context.afterwards((db) =>
    db.updateTable("claims").set({ renewed_at: context.now }).where("id", "in", ids).execute(),
  );
}
