// Finds how a task's record and deliverable fare under their rules, for the task's status and verdict.

import { type ActorKey, actorName } from "../../../core/operation/caller.ts";
import { type Concern, plainConcern } from "../../../core/verdict/concern.ts";
import { describeRule } from "../../../core/work/rule-text.ts";
import type { Feedback, Finding, WorkSummary } from "../../../core/work/work-summary.ts";
import { fingerprint } from "../../../util/hash/hash.ts";
import { overlaps, pointerLabel } from "../../../util/json/pointer.ts";
import { clip, someOf, unique } from "../../../util/text/text.ts";
import type { Context } from "../../context/context.ts";
import type { Task } from "../../tasks/tasks.ts";
import { gather, statusOfBinding } from "../document/cited-sources.ts";
import { refsOf, usesOf, type Work } from "../document/document.ts";
import { contentOf, headOf, stampsSince } from "../document/history.ts";
import { hasDeliverable } from "./artifact-check.ts";
import { checkWhole, type WholeReport } from "./checks.ts";
import { feedbackOf } from "./findings.ts";
import { outdatedPublications } from "./publications.ts";
import { hasRecord } from "./record-check.ts";

export interface WorkFindings {
  /** What replies show. Null where there is no record or deliverable. */
  summary: WorkSummary | null;
  report: WholeReport;
  feedback: Feedback;
  /** The cited sources that have changed since they were cited. */
  changedSources: string[];
  concerns: Concern[];
}

function withoutSourceText({ fromSource, ...finding }: Finding): Finding {
  return fromSource
    ? { ...finding, message: `${finding.path || "The deliverable"} does not pass the evidence audit` }
    : finding;
}

export async function examineWork(context: Context, task: Task): Promise<WorkFindings> {
  const head = await headOf(context, task);
  const { revision, work } = head;
  const evidence = await gather(context, refsOf(work));
  const whole = checkWhole(work, evidence);
  const moved = usesOf(work).filter(
    ({ binding }) => !["current", "unavailable"].includes(statusOfBinding(binding, evidence)),
  );
  const published = await outdatedPublications(context, head);
  const report = {
    ...whole,
    outcome: published.length > 0 && whole.outcome !== "discrepancies" ? "unverified" : whole.outcome,
    findings: [...whole.findings.map(withoutSourceText), ...published],
  };
  const feedback = feedbackOf(revision, report);
  const concerns =
    report.outcome === "discrepancies" || report.outcome === "unverified"
      ? []
      : await concernsOf(context, task, work, report);
  return {
    summary: hasRecord(work) || hasDeliverable(work) ? { ...feedback, sha256: contentOf(work).sha256 } : null,
    report,
    feedback,
    changedSources: unique(moved.map(({ binding }) => binding.ref)),
    concerns,
  };
}

function ruleText(rule: WholeReport["active"][number]): string {
  if ("plan" in rule) return "an evidence plan";
  return clip(`${"field" in rule ? rule.field : pointerLabel(rule.path)} ${describeRule(rule)}`, 80);
}

/**
 * A holder who wrote all the rules, or changed another's, needs a reviewer. A concern's id depends on the rules, not on
 * the values.
 */
async function concernsOf(
  context: Context,
  task: Task,
  work: Work,
  { active: rules, inactive }: WholeReport,
): Promise<Concern[]> {
  const claims = await context.db.selectFrom("claims").select("name").where("task_id", "=", task.id).execute();
  const isHolder = (actor: ActorKey) => claims.some(({ name }) => name === actorName(actor));
  const own = rules.every(({ author }) => isHolder(author))
    ? [
        plainConcern(
          "rules",
          `rules:${fingerprint(rules.map(({ id, revision }) => [id, revision]))}`,
          `only its holder wrote its rules: ${someOf(rules.map(ruleText))}`,
        ),
      ]
    : [];
  const overruled = work.overruled
    .filter(({ by, author }) => isHolder(by) && !isHolder(author))
    .map(({ id, by, author, revision }) =>
      plainConcern(
        "rules",
        `overruled:${id}:${revision}`,
        `${actorName(by)} changed or removed ${id} of ${actorName(author)}, in revision ${revision}`,
      ),
    );
  const switchedOff = [];
  for (const { id, author, revision, when } of inactive.filter(({ author }) => !isHolder(author))) {
    const later = await stampsSince(context, task, revision);
    const edit = later.findLast(({ path }) => when && overlaps(path, when.path));
    if (edit && claims.some(({ name }) => name === edit.by))
      switchedOff.push(
        plainConcern(
          "rules",
          `inactive:${id}:${revision}:${edit.revision}`,
          `${edit.by} made ${id} of ${actorName(author)} inactive, by changing ${when?.path}`,
        ),
      );
  }
  return [...overruled, ...switchedOff, ...own];
}
