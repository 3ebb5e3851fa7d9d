import type { Imported } from "../../../checkout/import/import.ts";
import type { Restored } from "../../../checkout/transfer/restore.ts";
import { FORMAT_NAMES } from "../../../core/import/import-formats.ts";
import { TASK_STATUSES } from "../../../core/task/task.ts";
import { grouped, joined, plural, someOf, unique } from "../../../util/text/text.ts";
import { columns, facts, type Rendering, type Screen, section, shorten } from "../../output/output.ts";

/** This many problems of each kind are shown, so that a common kind does not hide a rare one. */
const PROBLEMS_SHOWN = 3;

const UPDATES_SHOWN = 20;

const counted = (counts: [string, number | undefined][]) =>
  joined(
    counts.map(([what, count]) => (count ? `${count} ${what.replaceAll("_", " ")}` : null)),
    ", ",
  );

export function renderImported(reply: Imported | Restored, screen: Screen): Rendering {
  return reply.format === "vouch-export" ? renderRestored(reply) : renderBacklog(reply, screen);
}

function renderRestored({ imported, skipped, rows, dry_run }: Restored): Rendering {
  if (skipped > 0) return { lines: [`Nothing to do: it has these ${plural(skipped, "task")} already.`] };
  const said = `${dry_run ? "Would restore" : "Restored"} ${plural(imported, "task")} with their history, in ${plural(rows, "row")}.`;
  return { lines: [said], next: dry_run ? "the same without --dry-run" : "vouch list" };
}

function renderBacklog(reply: Imported, screen: Screen): Rendering {
  const { imported, first, last, dry_run, problems, problems_total } = reply;
  const ids = first && !dry_run ? ` as ${unique([first, last]).join(" to ")}` : "";
  // Records with one message, such as an unknown status, would crowd out the others.
  const alike = grouped(problems, ({ message }) => message);
  const ofKind = grouped(
    problems.filter((problem) => alike(problem.message)[0] === problem),
    ({ code }) => code,
  );
  const shown = unique(problems.map(({ code }) => code)).flatMap((code) => ofKind(code).slice(0, PROBLEMS_SHOWN));
  const fields = reply.other_fields.map(({ name, tasks }) => `${shorten(name, 40, screen)} (${tasks})`);
  const updated = reply.updated ?? [];
  const source = reply.format === "plan" ? "the plan" : FORMAT_NAMES[reply.format];
  const updates = updated.length > 0 ? `, ${dry_run ? "update" : "updated"} ${updated.length}` : "";
  const { subtasks, dependencies, comments } = reply;
  return {
    lines: [
      `${dry_run ? "Would import" : "Imported"} ${plural(imported, "task")} from ${source}${ids}${updates}, and ${dry_run ? "skip" : "skipped"} ${reply.skipped}.`,
      ...facts(
        [
          ["status", counted(TASK_STATUSES.map((status) => [status, reply.statuses[status]]))],
          [
            "links",
            joined(
              [subtasks > 0 && `${subtasks} to a parent`, dependencies > 0 && `${dependencies} to wait for`],
              ", ",
            ),
          ],
          ["moved from", reply.moved_from],
          ["comments", comments > 0 && String(comments)],
          ["skipped", counted(Object.entries(reply.skipped_because))],
          ["other fields", someOf(fields, fields.length, 12)],
        ],
        screen,
      ),
      ...section(
        `Updated (${updated.length})`,
        columns(
          updated
            .slice(0, UPDATES_SHOWN)
            .map(({ id, title, fields }) => [`  ${id}`, fields.join(", "), shorten(title, 60, screen)]),
        ),
        screen,
      ),
      ...section(
        `Not as in the file (${problems_total})`,
        columns(shown.map(({ record, message }) => [`  ${shorten(record, 40, screen)}`, message])),
        screen,
      ),
    ],
    more:
      shown.length < problems_total
        ? `${shown.length} of ${problems_total}. For all, add --json.`
        : updated.length > UPDATES_SHOWN
          ? "For all updates, add --json."
          : undefined,
    next: imported > 0 && !dry_run ? "vouch ready" : null,
  };
}
