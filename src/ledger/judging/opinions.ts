import * as z from "zod/mini";
import { spaceField } from "../../core/input/input-fields.ts";
import { insert, type Row } from "../../store/store.ts";
import { compareText, grouped, unique } from "../../util/text/text.ts";
import { visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { spaceOf } from "../membership/membership.ts";
import type { WorkContext } from "../work/work-context/work-context.ts";

const OPINION_BY_OUTCOME = {
  "agrees-with-assessment": "for",
  "no-findings": "for",
  disagreements: "against",
  findings: "against",
  unverified: "unsure",
  "invalid-assessment": "unsure",
} as const;

export interface Opinion {
  review: Row<"opinions">["review"];
  model: string;
  outcome: keyof typeof OPINION_BY_OUTCOME;
}

export async function recordOpinion(
  { context, task }: Pick<WorkContext, "context" | "task">,
  opinion: Opinion & Partial<Pick<Row<"opinions">, "handoff_id" | "request" | "report">>,
): Promise<void> {
  const { db, now } = context;
  const reviews = db.selectFrom("reviews").select("id").where("task_id", "=", task.id);
  const last = await reviews.orderBy("id", "desc").limit(1).executeTakeFirst();
  await insert(db, "opinions", { ...opinion, task_id: task.id, after_review: last?.id ?? 0, at: now });
}

type Decision = Row<"reviews">["decision"] | "undecided";

export interface Judge
  extends Record<(typeof OPINION_BY_OUTCOME)[keyof typeof OPINION_BY_OUTCOME], Record<Decision, number>> {
  model: string;
  opinions: number;
  /** How many opinions for or against have since had the creator's decision, and how many of those agreed with it. */
  decided: number;
  agreed: number;
}

/**
 * Pairs each opinion with the decision that the task's creator made afterwards. A rejection by anyone ends an attempt
 * at the task, so later decisions are about other work.
 */
async function decidedOpinions(context: Context, space: string | undefined) {
  const { db } = context;
  const tasks = space === undefined ? visibleTasks(context) : visibleTasks(context).where("space", "=", space);
  const visible = db.selectFrom("opinions").where("opinions.task_id", "in", tasks.select("tasks.id"));
  const reviews = await db
    .selectFrom("reviews")
    .innerJoin("tasks as subject", "subject.id", "reviews.task_id")
    .select(["reviews.id", "reviews.task_id", "actor", "decision", "creator"])
    .where("reviews.task_id", "in", visible.select("opinions.task_id"))
    .orderBy("reviews.id")
    .execute();
  const reviewsOf = grouped(reviews, ({ task_id }) => task_id);

  const opinions = (await visible.selectAll().orderBy("id").execute()).map((opinion) => {
    const { model, review, task_id, after_review } = opinion;
    const later = reviewsOf(task_id).filter(({ id }) => id > after_review);
    const end = later.find(({ decision }) => decision === "rejected")?.id ?? Number.POSITIVE_INFINITY;
    const verdict = later.findLast(({ id, actor, creator }) => id <= end && actor === creator);
    const decision: Decision = verdict?.decision ?? "undecided";
    const side = OPINION_BY_OUTCOME[opinion.outcome as Opinion["outcome"]];
    return [[model, review, task_id, end, verdict?.id].join("\n"), { model, side, decision }] as const;
  });
  // Only a model's last review of an attempt counts, so that asking again and again adds no weight.
  return [...new Map(opinions).values()];
}

export const reviewJudges = defineOperation({
  summary: "Compare each model's reviews with what the tasks' creators decided afterwards",
  effect: "read",
  input: () => z.strictObject({ space: spaceField("Only this space (default: all)") }),
  async handler(context, input) {
    const opinions = await decidedOpinions(context, input.space && (await spaceOf(context, input.space)));
    const models = unique(opinions.map(({ model }) => model)).sort(compareText);
    const items = models.map((model): Judge => {
      const own = opinions.filter((opinion) => opinion.model === model);
      const tally = (side: string) => {
        const count = (decision: Decision) =>
          own.filter((one) => one.side === side && one.decision === decision).length;
        return { approved: count("approved"), rejected: count("rejected"), undecided: count("undecided") };
      };
      const [pro, against, unsure] = [tally("for"), tally("against"), tally("unsure")];
      const agreed = pro.approved + against.rejected;
      return {
        model,
        opinions: own.length,
        decided: agreed + pro.rejected + against.approved,
        agreed,
        for: pro,
        against,
        unsure,
      };
    });
    return { total: items.length, complete: true, items, more: null };
  },
});
