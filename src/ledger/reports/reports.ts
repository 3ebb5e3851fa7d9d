// Files the trail that comes with a write as a report, and corrects reports.

import { VouchError } from "../../core/errors/errors.ts";
import { parseRef, reportRef } from "../../core/input/refs.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import type { Trail } from "../../core/task/trail.ts";
import { insert, type Row } from "../../store/store.ts";
import { quoted } from "../../util/text/text.ts";
import { isOpenTo, UNRESTRICTED } from "../access/restriction.ts";
import { visibleEntries } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { type Entry, loadEntry, notFound, toEntry } from "../entries/entries.ts";
import { indexEntry } from "../entries/indexing.ts";
import { addLinks } from "../entries/links.ts";
import { type Report, toReport } from "../entries/report-record.ts";
import { recordEvent } from "../events/events.ts";
import { wholeRestrictionOf } from "../tasks/task-permissions.ts";
import { loadTask } from "../tasks/tasks.ts";

export interface ReportView extends Report {
  /** What the write was about. */
  about: string[];
  /** The space of the first of those. */
  space: string | null;
}

interface Filed {
  row: Row<"reports">;
  subjects: Entry[];
}

/** A report may be read by those who may read all that it is about. */
async function loadReport(context: Context, id: number): Promise<Filed> {
  const row = await context.db.selectFrom("reports").selectAll().where("id", "=", id).executeTakeFirst();
  const links = context.db
    .selectFrom("links")
    .select("entry_id")
    .where("role", "=", "report")
    .where("target", "=", reportRef(id));
  const subjects = await visibleEntries(context).selectAll().where("id", "in", links).orderBy("id").execute();
  // A report without a subject is in no space, so a token for only some spaces does not cover it.
  const isBeyond = subjects.length === 0 && context.reader.spaces && row?.author !== actorKey(context.caller);
  if (!row || isBeyond || subjects.length < (await links.execute()).length) throw notFound({ type: "report", id });
  return { row, subjects: subjects.map(toEntry) };
}

export async function viewReport(context: Context, id: number): Promise<ReportView> {
  const { row, subjects } = await loadReport(context, id);
  return { ...toReport(row), about: subjects.map(({ ref }) => ref), space: subjects[0]?.space || null };
}

/** The caller's report of this id, or the latest correction of it. */
async function ownReport(context: Context, given: string): Promise<Filed> {
  const ref = parseRef(/^\d+$/.test(given) ? `report:${given}` : given);
  if (ref.type !== "report")
    throw new VouchError(
      "invalid_input",
      `${quoted(given)} is not a report.`,
      "A write with a trail replies with one, such as report:3.",
    );
  const report = await loadReport(context, ref.id);
  const { author, revised_by } = report.row;
  if (author !== actorKey(context.caller)) {
    const hint = "Say what is wrong with it in a note that mentions them.";
    throw new VouchError("not_allowed", `Only ${actorName(author)} may correct ${reportRef(ref.id)}.`, hint);
  }
  return revised_by === null ? report : ownReport(context, reportRef(revised_by));
}

/** Files a write's trail with the entries that it was about, and returns the report's id. */
export async function fileReport(context: Context, trail: Trail, about: readonly string[]): Promise<string> {
  const { db, caller, now } = context;
  const revised = trail.revises === undefined ? undefined : await ownReport(context, trail.revises);
  const subjects = [];
  for (const ref of about) subjects.push(await loadEntry(context, ref));
  if (revised) await requireReadableCorrection(context, revised, subjects);
  const filed = revised ? { ...trail, revises: reportRef(revised.row.id) } : trail;
  const id = await insert(db, "reports", { author: actorKey(caller), trail: JSON.stringify(filed), at: now });
  const report = reportRef(id);
  if (revised) await markCorrected(context, revised, id);

  if (subjects.length === 0) await recordEvent(context, null, { type: "reported", ref: null, report });
  for (const entry of subjects) {
    await addLinks(context, entry, [{ role: "report", target: report }]);
    await indexEntry(context, entry);
    await recordEvent(context, entry, { type: "reported", ref: entry.ref, report });
  }
  return report;
}

async function markCorrected(context: Context, { row, subjects }: Filed, revised_by: number): Promise<void> {
  const mark = () => context.db.updateTable("reports").set({ revised_by }).where("id", "=", row.id).execute();
  // A handoff's trail is about its task alone, and says what its holder left open.
  const task = subjects.find(({ type }) => type === "task");
  const { changingCautions } = await import("../tasks/handoff-marks.ts");
  await (task ? changingCautions(context, await loadTask(context, task.number), mark) : mark());
  for (const entry of subjects) await indexEntry(context, entry);
}

/** Whoever reads a report is pointed to its correction, and so must be able to read that too. */
async function requireReadableCorrection(context: Context, revised: Filed, subjects: readonly Entry[]): Promise<void> {
  for (const entry of subjects.filter(({ id }) => !revised.subjects.some((old) => old.id === id))) {
    if (isOpenTo(await wholeRestrictionOf(context, entry), UNRESTRICTED)) continue;
    const old = reportRef(revised.row.id);
    throw new VouchError(
      "not_allowed",
      `Not all who may read ${old} may read ${entry.ref}.`,
      `Correct it where it stands: vouch share --amend ${old} --why "…"`,
    );
  }
}

/** Corrects a report without repeating its write. The parts that are given take the place of the old ones. */
export async function amendReport(context: Context, given: string, parts: Trail): Promise<string> {
  const { row, subjects } = await ownReport(context, given);
  const old = toReport(row).trail;
  const present = <Parts extends object>(some: Parts | undefined) => JSON.parse(JSON.stringify(some ?? {})) as Parts;
  const proof = (old.proof ?? parts.proof) && { ...old.proof, ...present(parts.proof) };
  const trail = { ...old, ...present(parts), proof, revises: reportRef(row.id) };
  return fileReport(
    context,
    trail,
    subjects.map(({ ref }) => ref),
  );
}
