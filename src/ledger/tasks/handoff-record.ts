import { isoTime } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { CodeLocation } from "../../core/measurement/kept-content.ts";
import type { WitnessedCheck } from "../../core/measurement/witness-facts.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import type { Remark } from "../../core/task/remark.ts";
import type { Trail, TrailRef } from "../../core/task/trail.ts";
import { type Caution, cautionsOfHolder, cautionsOfRuns } from "../../core/verdict/caution.ts";
import { cautionsOfReview, type HandoffReview } from "../../core/verdict/change-review.ts";
import type { Requirement, Verdict } from "../../core/verdict/verdict.ts";
import type { WorkSummary } from "../../core/work/work-summary.ts";
import { insert, type Row } from "../../store/store.ts";
import type { Context } from "../context/context.ts";
import { latestCorrection } from "../entries/report-record.ts";
import type { Task } from "./tasks.ts";

/** What a handoff says. It is written once and never changed. */
export interface HandoffBody {
  /** The report under which its trail was filed. */
  report_id: string | null;
  /** In the holder's words, as are `refs`, `checked`, `not_checked` and `remaining`. None of it is proof. */
  what: string;
  refs: TrailRef[];
  checked: string[];
  not_checked: string[];
  remaining: string[];
  next: string[];
  /** Null where no checkout was at hand. */
  code: CodeLocation | null;
  /** The verdict and the fields below it are as Vouch computed them at the handoff. */
  verdict: Verdict;
  requirements: Requirement[];
  work: WorkSummary | null;
  not_covered: string[];
  waiver: { by: string; reason: string } | null;
}

export interface Review {
  decision: "approved" | "rejected";
  by: string;
  own_work: boolean;
  message: string | null;
  /** What a rejection says about single lines. */
  remarks: Remark[];
  at: string;
}

/** A runner's word on a handoff. */
export interface Witness {
  by: string;
  at: string;
  commit: string;
  url: string | null;
  passed: boolean;
  /** Whether the commit had exactly the files that were handed off. Otherwise it had the task's change, on other files. */
  is_exact: boolean;
  /** How it contradicts the holder's runs, if it does. */
  disagreement: string | null;
}

/** A witness as it is stored. */
export interface WitnessBody extends Omit<Witness, "by" | "at"> {
  checks: WitnessedCheck[];
}

export interface Handoff extends HandoffBody {
  id: number;
  by: string;
  at: string;
  /** Reasons to look: what its runs showed, what a model found, and what its holder left undone or unchecked. */
  cautions: Caution[];
  /** Each answer to `review_change`, oldest first. */
  model_reviews: HandoffReview[];
  /** The latest approval or rejection of this handoff. */
  review: Review | null;
  /** The latest correction of its trail, which `refs`, `checked`, `not_checked` and `remaining` then follow. */
  amended_by: string | null;
  /** Who has asked for it to be landed, until that has been tried. */
  landing_asked_by: string | null;
  /** The latest runner that has judged it. */
  witness: Witness | null;
  /** The failures that its last recheck met, and that are not its own. */
  waits_on_failures: { reason: string; run: string }[];
}

export function claimsOf({ refs = [], proof, remaining = [] }: Trail) {
  return { refs, checked: proof?.checked ?? [], not_checked: proof?.not_checked ?? [], remaining };
}

export async function saveHandoff({ db, caller, now }: Context, task: Task, body: HandoffBody): Promise<number> {
  const id = await insert(db, "handoffs", {
    task_id: task.id,
    actor: actorKey(caller),
    body: JSON.stringify(body),
    at: now,
    waived: body.waiver ? 1 : 0,
    cautions: cautionsOf(body, []).length,
  });
  // Its diff has come ahead of it. Any other that still waits belongs to a handoff that was never made.
  await db
    .updateTable("diffs")
    .set({ handoff_id: id })
    .where((diff) => diff.and({ task_id: task.id, actor: actorKey(caller), content: body.code?.commit ?? "" }))
    .where("handoff_id", "is", null)
    .execute();
  await db.deleteFrom("diffs").where("task_id", "=", task.id).where("handoff_id", "is", null).execute();
  return id;
}

const cautionsOf = (body: HandoffBody, model_reviews: readonly HandoffReview[]): Caution[] => [
  ...cautionsOfRuns(body.requirements),
  ...model_reviews.flatMap(cautionsOfReview),
  ...cautionsOfHolder(body),
];

export const handoffBody = (row: Pick<Row<"handoffs">, "body">) => JSON.parse(row.body) as HandoffBody;

/** A task's latest handoff as replies show it, with only the first of its changed files. */
export async function latestHandoff(context: Context, task: Task): Promise<Handoff | null> {
  const handoff = await wholeLatestHandoff(context, task);
  if (!handoff?.code) return handoff;
  return { ...handoff, code: { ...handoff.code, changes: handoff.code.changes.slice(0, LIMITS.changedFilesNamed) } };
}

export async function wholeLatestHandoff(context: Context, task: Task): Promise<Handoff | null> {
  const { db } = context;
  if (task.finished_by === null) return null;
  const latest = db.selectFrom("handoffs").where("task_id", "=", task.id).orderBy("id", "desc").limit(1);
  const [row, review, opinions, witnessed] = await Promise.all([
    latest.selectAll().executeTakeFirst(),
    db
      .selectFrom("reviews")
      .selectAll()
      .where("task_id", "=", task.id)
      .where("handoff_id", "=", latest.select("id"))
      .orderBy("id", "desc")
      .limit(1)
      .executeTakeFirst(),
    db
      .selectFrom("opinions")
      .select(["model", "report"])
      .where("task_id", "=", task.id)
      .where("handoff_id", "=", latest.select("id"))
      .orderBy("id")
      .execute(),
    db
      .selectFrom("witnesses")
      .selectAll()
      .where("handoff_id", "=", latest.select("id"))
      .orderBy("id", "desc")
      .limit(1)
      .executeTakeFirst(),
  ]);
  if (!row) return null;
  const body = handoffBody(row);
  const correction = body.report_id === null ? undefined : await latestCorrection(context, body.report_id);
  const amended = { ...body, ...(correction && claimsOf(correction.trail)) };
  const model_reviews = await modelReviewsOf(task, opinions);
  return {
    id: row.id,
    by: actorName(row.actor),
    at: isoTime(row.at),
    ...amended,
    cautions: cautionsOf(amended, model_reviews),
    model_reviews,
    amended_by: correction?.id ?? null,
    review: review ? viewReview(review) : null,
    landing_asked_by: row.landing_asker,
    witness: witnessed ? viewWitness(witnessed) : null,
    waits_on_failures: JSON.parse(row.waits_on ?? "[]"),
  };
}

/** Reading them needs hashing, and most handoffs have none, so that code loads on use. */
async function modelReviewsOf(task: Task, opinions: Pick<Row<"opinions">, "model" | "report">[]) {
  if (opinions.length === 0) return [];
  const { handoffReviewOf } = await import("./model-reviews.ts");
  return opinions.map((opinion) => handoffReviewOf(task, opinion));
}

function viewReview({ decision, actor, own_work, note, remarks, at }: Row<"reviews">): Review {
  return {
    decision,
    by: actorName(actor),
    own_work: own_work === 1,
    message: note,
    remarks: JSON.parse(remarks ?? "[]"),
    at: isoTime(at),
  };
}

function viewWitness({ actor, at, body }: Row<"witnesses">): Witness {
  const { checks: _, ...said } = JSON.parse(body) as WitnessBody;
  return { by: actorName(actor), at: isoTime(at), ...said };
}
