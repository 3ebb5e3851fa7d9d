import { isoTime } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { parseRef, reportRef } from "../../core/input/refs.ts";
import { actorName } from "../../core/operation/caller.ts";
import type { Trail } from "../../core/task/trail.ts";
import type { Row } from "../../store/store.ts";
import { clip, grouped } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import type { Entry } from "./entries.ts";

/** A trail as it was filed. It never changes: a correction is a later report. */
export interface Report {
  id: string;
  by: string;
  at: string;
  trail: Trail;
  revised_by: string | null;
}

export function toReport({ id, author, at, trail, revised_by }: Row<"reports">): Report {
  return {
    id: reportRef(id),
    by: actorName(author),
    at: isoTime(at),
    trail: JSON.parse(trail),
    revised_by: revised_by === null ? null : reportRef(revised_by),
  };
}

/** Sums up a trail, to serve as the text of a write that has none. Undefined for a trail that says nothing. */
export function gistOf({ what, refs = [], why, proof = {}, remaining = [] }: Trail): string | undefined {
  const labelled = (label: string, texts: string[] = []) => texts.map((text) => `${label}: ${text}`);
  const acts = refs.map(({ verb, link_or_id, state }) => `${verb} ${link_or_id}${state ? ` (${state})` : ""}`);
  const rest = [
    ...labelled("why", why === undefined ? [] : [why]),
    ...labelled("checked", proof.checked),
    ...labelled("not checked", proof.not_checked),
    ...labelled("remaining", remaining),
  ];
  return what ?? (clip((acts.length > 0 ? acts : rest).join("; "), LIMITS.lineLength) || undefined);
}

export async function reportsNamed({ db }: Context, refs: readonly string[]): Promise<Map<string, Report>> {
  const ids = refs.map((ref) => parseRef(ref).id ?? 0);
  const rows =
    ids.length === 0 ? [] : await db.selectFrom("reports").selectAll().where("id", "in", ids).orderBy("id").execute();
  return new Map(rows.map((row) => [reportRef(row.id), toReport(row)]));
}

/** The reports on each entry that no later one corrects, oldest first. */
export async function reportsOn(context: Context, entries: readonly Entry[]): Promise<(entry: Entry) => Report[]> {
  if (entries.length === 0) return () => [];
  const links = await context.db
    .selectFrom("links")
    .select(["entry_id", "target"])
    .where(
      "entry_id",
      "in",
      entries.map(({ id }) => id),
    )
    .where("role", "=", "report")
    .execute();
  const reports = [
    ...(
      await reportsNamed(
        context,
        links.map(({ target }) => target),
      )
    ).values(),
  ];
  const linksOf = grouped(links, ({ entry_id }) => entry_id);
  return (entry) => {
    const own = new Set(linksOf(entry.id).map(({ target }) => target));
    return reports.filter(({ id, revised_by }) => own.has(id) && revised_by === null);
  };
}

export async function latestCorrection(context: Context, id: string): Promise<Report | undefined> {
  const named = async (ref: string) => (await reportsNamed(context, [ref])).get(ref);
  let latest = await named(id);
  while (latest?.revised_by) latest = await named(latest.revised_by);
  return latest?.id === id ? undefined : latest;
}
