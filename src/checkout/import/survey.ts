import { VouchError } from "../../core/errors/errors.ts";
import { Problems } from "../../core/import/import-formats.ts";
import { DAY } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Content, Outline } from "../../ledger/import/input.ts";
import { clip, quoted } from "../../util/text/text.ts";
import { type DateOrder, orderShownBy } from "./dates.ts";
import { digestOf, wordingDigest } from "./digest.ts";
import type { Backlog, Draft, SkipReason } from "./draft.ts";
import { type Conventions, type Fitted, fitDraft } from "./fit.ts";
import { FormerReaders } from "./readers.ts";
import { type Linking, resolveLinks } from "./resolve-links.ts";

// A backlog is read twice. The first time finds all that is wrong with it, before the ledger is locked, and keeps only an
// outline of each task. The second gives the contents one by one, so memory does not grow with the length of the texts.

interface Found extends Linking {
  ordinal: number;
  archived: boolean;
  updated_at: number | null;
}

export interface Survey {
  outlines: Outline[];
  /** Of each outline's record, among all the records. */
  ordinals: number[];
  conventions: Conventions;
  skipped: Partial<Record<SkipReason, number>>;
  /** How many tasks have each field that Vouch has no place for. */
  otherFields: Map<string, number>;
  /** How many tasks had each thing that stays behind. */
  left: Map<string, number>;
  readers: FormerReaders;
  problems: Problems;
}

const NO_LINKS: Found["links"] = [];

const datesOf = (draft: Draft) => [draft.created, draft.updated, draft.finished, ...draft.comments.map(({ at }) => at)];

export async function surveyOf(backlog: Backlog, given: Conventions, onRead: (count: number) => void): Promise<Survey> {
  const [conventions, problems] = [{ ...given }, new Problems()];
  const [otherFields, skippedIds] = [new Map<string, number>(), new Map<string, SkipReason>()];
  const [left, readers] = [new Map<string, number>(), new FormerReaders()];
  const skipped: Survey["skipped"] = {};
  const skip = (reason: SkipReason) => {
    skipped[reason] = (skipped[reason] ?? 0) + 1;
  };
  const [byKey, repeats] = [new Map<string, Found>(), new Map<string, number>()];

  let ordinal = 0;
  for await (const record of backlog.records()) {
    onRead(++ordinal);
    if (ordinal > LIMITS.importTasks)
      throw new VouchError(
        "too_many",
        `An import takes ${LIMITS.importTasks} records.`,
        "Split it, and import each part.",
      );
    const name = clip((record.id || record.place).toWellFormed().replaceAll("\0", "\ufffd"), LIMITS.pathLength);
    if ("skipped" in record || !/\S/.test(record.title)) {
      const reason = "skipped" in record ? record.skipped : "untitled";
      if (reason === "untitled") problems.add("untitled", name, "It has no title, and is skipped.");
      if (record.id) skippedIds.set(record.id.toLowerCase(), reason);
      skip(reason);
      continue;
    }
    const open = conventions.dateOrder ? undefined : datesOf(record).find((date) => orderShownBy(date) === "either");
    if (open) conventions.dateOrder = await dateOrderOf(backlog, record.place, open);

    const fitted = fitDraft(record, conventions);
    const outline = outlineOf(fitted, name);
    const { alias, archived } = record;
    // A copy has no spare room, which in a list that has been pushed to is most of its size.
    const links = record.links.length > 0 ? record.links.slice() : NO_LINKS;
    const task = { outline, ordinal, alias, archived, links, updated_at: fitted.content.updated_at };
    const twin = byKey.get(outline.key);
    if (twin?.archived === archived && outline.old_id !== null && twin.outline.title_digest === outline.title_digest) {
      // As a merge leaves two versions of one line.
      problems.add("duplicate_id", name, `It comes again at ${record.place}. Only the one last updated is imported.`);
      skip("duplicate");
      if ((task.updated_at ?? 0) <= (twin.updated_at ?? 0)) continue;
    } else if (twin) {
      const count = (repeats.get(outline.key) ?? 0) + 1;
      repeats.set(outline.key, count);
      outline.key = digestOf(outline.key, count);
    }
    byKey.set(outline.key, task);
    for (const [code, message] of fitted.problems) problems.add(code, name, message);
    readers.add(record.readers);
    for (const what of new Set(record.left)) left.set(what, (left.get(what) ?? 0) + 1);
    for (const field of new Set(fitted.content.fields.map(({ name }) => name)))
      if (otherFields.has(field) || otherFields.size < LIMITS.workItems)
        otherFields.set(field, (otherFields.get(field) ?? 0) + 1);
  }
  const found = [...byKey.values()].sort((a, b) => a.ordinal - b.ordinal);
  resolveLinks(backlog, found, skippedIds, problems);
  const [outlines, ordinals] = [found.map(({ outline }) => outline), found.map(({ ordinal }) => ordinal)];
  return { outlines, ordinals, conventions, skipped, otherFields, left, readers, problems };
}

/** An id goes with the day of its making, since trackers reuse ids. A record without one is known by its words. */
function outlineOf({ old_id, created_at, content }: Fitted, record: string): Outline {
  const title_digest = wordingDigest(content.title);
  const day = created_at && Math.floor(created_at / DAY);
  const key =
    old_id === null
      ? digestOf(day, title_digest, wordingDigest(content.description))
      : digestOf(day, old_id.toLowerCase());
  return { key, title_digest, old_id, record, created_at, parent: null, after: [] };
}

/** The order that the file's other dates show, if they show just one. */
async function dateOrderOf(backlog: Backlog, place: string, date: string): Promise<DateOrder> {
  const shown = new Set<DateOrder>();
  for await (const record of backlog.records())
    for (const order of "skipped" in record ? [] : datesOf(record).map(orderShownBy))
      if (order && order !== "either") shown.add(order);
  const [order, other] = shown;
  if (order && !other) return order;
  throw new VouchError(
    "invalid_input",
    `The date ${quoted(date)} (${place}) is ambiguous: the day or the month may come first, and the other dates ${other ? "go both ways" : "do not say"}.`,
    "Add --date-order dmy for the day first, or --date-order mdy for the month first.",
  );
}

/** The second reading: one content for each task that the first found. */
export async function* contentsOf(
  backlog: Backlog,
  { outlines, ordinals, conventions }: Survey,
): AsyncGenerator<Content> {
  let [ordinal, next] = [0, 0];
  for await (const record of backlog.records()) {
    const outline = outlines[next];
    if (++ordinal !== ordinals[next] || !outline) continue;
    const fitted = "skipped" in record ? undefined : fitDraft(record, conventions);
    if (fitted?.old_id !== outline.old_id || wordingDigest(fitted.content.title) !== outline.title_digest) break;
    next++;
    yield fitted.content;
  }
  if (next < outlines.length)
    throw new VouchError("conflict", "The file changed while it was being read.", "Nothing was imported. Try again.");
}
