import type { TaskStatus } from "../../core/task/task.ts";
import type { QueueCode } from "../../core/verdict/queue-codes.ts";
import type { RequirementState, Verdict } from "../../core/verdict/verdict.ts";
import type { Card } from "../../ledger/board/task-cards.ts";
import { Icon, type IconName } from "./icon.tsx";

export type Tone = "good" | "bad" | "warn" | "ask" | "busy" | "plain";

export interface Appearance {
  word: string;
  icon: IconName;
  tone: Tone;
}

export const STATUS_APPEARANCES: Record<TaskStatus, Appearance> = {
  triage: { word: "Triage", icon: "triage", tone: "plain" },
  todo: { word: "To do", icon: "todo", tone: "plain" },
  doing: { word: "Doing", icon: "doing", tone: "busy" },
  blocked: { word: "Blocked", icon: "blocked", tone: "warn" },
  review: { word: "Review", icon: "review", tone: "ask" },
  done: { word: "Done", icon: "passed", tone: "good" },
  failed: { word: "Failed", icon: "failed", tone: "bad" },
  cancelled: { word: "Cancelled", icon: "cancelled", tone: "plain" },
};

export const VERDICT_APPEARANCES: Record<Verdict, Appearance> = {
  verified: { word: "Verified", icon: "verified", tone: "good" },
  "needs-review": { word: "Needs review", icon: "question", tone: "ask" },
  unverified: { word: "Unverified", icon: "unverified", tone: "warn" },
  failing: { word: "Failing", icon: "failed", tone: "bad" },
};

export const STATE_APPEARANCES: Record<RequirementState, Appearance> = {
  passed: { word: "Passed", icon: "passed", tone: "good" },
  failed: { word: "Failed", icon: "failed", tone: "bad" },
  stale: { word: "Stale", icon: "stale", tone: "warn" },
  missing: { word: "Missing", icon: "missing", tone: "plain" },
  unavailable: { word: "Unavailable", icon: "unavailable", tone: "warn" },
  "needs-review": { word: "Needs review", icon: "question", tone: "ask" },
};

export const REGRESSED: Appearance = { word: "Regressed", icon: "regressed", tone: "bad" };

export const QUEUE_APPEARANCES: Record<QueueCode, Appearance> = {
  DISAGREEMENT: { word: "Runner disagrees", icon: "failed", tone: "bad" },
  REGRESSED,
  FAILING: VERDICT_APPEARANCES.failing,
  OUTDATED: { word: "Out of date", icon: "stale", tone: "warn" },
  UNVERIFIED: VERDICT_APPEARANCES.unverified,
  WAIVED: { word: "Waived", icon: "unavailable", tone: "warn" },
  REVIEW: VERDICT_APPEARANCES["needs-review"],
  LANDING_REFUSED: { word: "Could not land", icon: "blocked", tone: "warn" },
  CAUTIONS: { word: "Cautions", icon: "unverified", tone: "plain" },
};

export function Badge({ word, icon, tone }: Appearance) {
  return (
    <span class={`badge tone-${tone}`}>
      <Icon name={icon} />
      {word}
    </span>
  );
}

/** A badge's icon alone, for where its word is shown beside it. */
export function StatusIcon({ icon, tone }: Pick<Appearance, "icon" | "tone">) {
  return <Icon name={icon} class={`tone-${tone}`} />;
}

export function VerdictBadge({ task }: { task: { status: TaskStatus; verdict: Verdict; regressed: boolean } }) {
  const appearance = task.regressed ? REGRESSED : VERDICT_APPEARANCES[task.verdict];
  // Missing proof needs no attention on a task that nobody is working on.
  const isExpected = task.verdict !== "failing" && !["doing", "review", "done"].includes(task.status);
  return <Badge {...appearance} tone={isExpected ? "plain" : appearance.tone} />;
}

/** What a verdict does not say. Only a waiver is coloured, since it let the task through without proof. */
export function HandoffMarks({ card }: { card: Pick<Card, "waived" | "has_cautions" | "landed"> }) {
  return (
    <>
      {card.waived && <Badge word="Waived" icon="cancelled" tone="warn" />}
      {card.has_cautions && <Mark word="Cautions" icon="unavailable" />}
      {card.landed && <Mark word="Landed" icon="tick" />}
    </>
  );
}

function Mark({ word, icon }: Pick<Appearance, "word" | "icon">) {
  return (
    <span class="card-mark">
      <Icon name={icon} />
      {word}
    </span>
  );
}

/** A badge for a source's status, unless it is current. */
export function SourceStatusBadge({ status }: { status: string }) {
  if (status === "current") return null;
  return <Badge word={capitalised(status)} icon={status === "changed" ? "stale" : "unavailable"} tone="warn" />;
}

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

export function Avatar({ name }: { name: string }) {
  const hue = [...name].reduce((sum, letter) => (sum * 53 + 97 * (letter.codePointAt(0) ?? 0)) % 359, 0);
  return <span class="avatar" style={{ "--hue": hue }} data-initial={[...name][0]} aria-hidden="true" />;
}

export function Actor({ name }: { name: string }) {
  return (
    <span class="actor">
      <Avatar name={name} />
      <bdi>{name}</bdi>
    </span>
  );
}
