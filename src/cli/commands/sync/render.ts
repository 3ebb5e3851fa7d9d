import type { Output } from "../../../app/operations.ts";
import type { Conflict, SyncedTask, SyncReport } from "../../../core/sync/report.ts";
import { indented } from "../../../util/text/escape.ts";
import { joined, plural } from "../../../util/text/text.ts";
import { type Rendering, type Screen, shorten } from "../../output/output.ts";

const LINKED: Record<NonNullable<SyncedTask["linked"]>, string> = {
  new_task: "new task",
  new_in_triage: "new task, in triage since an outsider opened it",
  known_task: "linked",
  new_issue: "",
};

const brief = (text: string, screen: Screen) => shorten(indented(text, "").join(" "), 70, screen);

const block = (text: string) => indented(text, "      | ");

const shown = ({ field }: Conflict, value: string) =>
  value === ""
    ? "(none)"
    : field === "parent" && /^\d+$/.test(value)
      ? `#${value}`
      : field === "state"
        ? value.replace("_", " ")
        : value;

/** `withTexts` shows each text that is sent, whole. */
function itemLines(item: SyncedTask, withTexts: boolean, screen: Screen): string[] {
  const { task, issue, linked, title, pulled, pushed, conflicts, left } = item;
  const { paint } = screen;
  const about = joined([linked && LINKED[linked], title && brief(title, screen)], ": ");
  return [
    joined([paint("bold", joined([task, issue !== null && `#${issue}`], " ")), about]),
    ...(pulled.length > 0 ? [`  in   ${pulled.join(", ")}`] : []),
    ...(withTexts
      ? pushed.flatMap(({ what, text }) => [`  out  ${what}`, ...(text === null ? [] : block(text))])
      : pushed.length > 0
        ? [`  out  ${pushed.map(({ what }) => what).join(", ")}`]
        : []),
    ...conflicts.map((conflict) => {
      const [here, there] = [conflict.here, conflict.github].map((value) => brief(shown(conflict, value), screen));
      return `  ${paint("red", "?")}    ${conflict.field} is "${here}" here, and "${there}" on GitHub`;
    }),
    ...left.map(({ what, message }) => `  ${paint("yellow", "!")}    ${what} is not synced. ${message}`),
  ];
}

export const planLines = ({ items }: SyncReport, screen: Screen): string[] =>
  items.flatMap((item) => itemLines(item, true, screen));

export function renderSynced(reply: Output<"sync_github">, screen: Screen): Rendering {
  const { repository, items, compared, missing, dry_run, needs_approval } = reply;
  const isPlan = dry_run || needs_approval;
  const conflicted = items.filter(({ conflicts }) => conflicts.length > 0);
  const changed = items.filter(({ linked, pulled, pushed }) => linked || pulled.length + pushed.length > 0).length;
  const counts = joined(
    [
      changed > 0 ? `${changed} ${isPlan ? "would change" : "changed"}` : "no change",
      conflicted.length > 0 && `${conflicted.length} in conflict`,
    ],
    ", ",
  );
  const lines = [
    ...items.flatMap((item) => itemLines(item, isPlan, screen)),
    ...missing.map(({ issue, task }) =>
      task
        ? `${task} #${issue}  GitHub no longer shows the issue. The task stays as it is.`
        : `#${issue}  GitHub shows no such issue. A pull request is none.`,
    ),
    needs_approval
      ? `Nothing was changed. This is the first push of this choice to ${repository}, so a person must approve it.`
      : dry_run
        ? `Dry run with ${repository}: ${counts}.`
        : `Synced ${plural(compared, "issue")} with ${repository}: ${counts}.`,
  ];
  if (needs_approval) return { lines, next: "the same command with --yes" };
  return { lines, next: !dry_run && conflicted[0] ? `vouch sync resolve ${conflicted[0].task}` : null };
}

export function renderConflicts({ task, issue, conflicts, kept }: Output<"resolve_sync_conflict">): Rendering {
  const fields = conflicts.map(({ field }) => field).join(" and ");
  if (kept === "github") return { lines: [`${task} now has the ${fields} of #${issue}.`] };
  if (kept)
    return { lines: [`${task} keeps its ${fields}. The next sync changes #${issue}.`], next: "vouch sync github" };
  return {
    lines: conflicts.flatMap((conflict) => [
      `The ${conflict.field} of ${task}:`,
      ...block(shown(conflict, conflict.here)),
      `The ${conflict.field} of #${issue} on GitHub:`,
      ...block(shown(conflict, conflict.github)),
    ]),
    next: `vouch sync resolve ${task} --keep here, or --keep github`,
  };
}
