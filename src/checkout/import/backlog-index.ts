import { VouchError } from "../../core/errors/errors.ts";
import { Problems } from "../../core/import/import-formats.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { CLOSED_STATUSES } from "../../core/task/task.ts";
import type { Content, Outline } from "../../ledger/import/input.ts";
import { clip, quoted } from "../../util/text/text.ts";
import { type DateOrder, orderShownBy } from "./dates.ts";
import { digestOf, recordKeyOf, wordingDigest } from "./digest.ts";
import { type FittedTask, fitTask } from "./fit.ts";
import type { Backlog, ForeignTask, SkipReason } from "./foreign-task.ts";
import { type Remainders, resolveLinks, type UnlinkedTask } from "./resolve-links.ts";
import { ImportedRestrictions } from "./restrictions.ts";
import type { Conventions } from "./status.ts";

// A backlog is read twice. The first pass finds all its problems before the ledger is locked, and keeps only an outline
// of each task. The second streams the contents, so memory does not grow with the length of the texts.

interface IndexedTask extends UnlinkedTask {
  ordinal: number;
  archived: boolean;
  updated_at: number | null;
}

export interface BacklogIndex extends Remainders {
  outlines: Outline[];
  /** For each outline, the number of its record among all the records. */
  ordinals: number[];
  conventions: Conventions;
  skipped: Partial<Record<SkipReason, number>>;
  /** How many tasks have each field that Vouch has no place for. */
  otherFields: Map<string, number>;
  /** How many tasks had each detail that is dropped. */
  dropped: Map<string, number>;
  readers: ImportedRestrictions;
  problems: Problems;
}

/** A spreadsheet rounds long ids, such as Asana's, so that different tasks come to share one. */
const ROUNDED_ID = /^\d[.,]\d+e\+\d+$/i;

const NO_LINKS: IndexedTask["links"] = [];

const datesOf = (task: ForeignTask) => [
  task.created,
  task.updated,
  task.finished,
  task.deferred,
  ...task.comments.map(({ at }) => at),
];

export async function indexBacklog(
  backlog: Backlog,
  given: Conventions,
  onRead: (count: number) => void,
): Promise<BacklogIndex> {
  const [conventions, problems] = [{ ...given }, new Problems()];
  const [otherFields, skippedIds] = [new Map<string, number>(), new Map<string, SkipReason>()];
  const [dropped, readers] = [new Map<string, number>(), new ImportedRestrictions()];
  const skipped: BacklogIndex["skipped"] = {};
  const skip = (reason: SkipReason) => {
    skipped[reason] = (skipped[reason] ?? 0) + 1;
  };
  const [byKey, repeats] = [new Map<string, IndexedTask>(), new Map<string, number>()];
  /** How often it was asked for this key before. Records with one key are told apart by their order. */
  const countOf = (key: string) => {
    const count = repeats.get(key) ?? 0;
    repeats.set(key, count + 1);
    return count;
  };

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

    const fitted = fitTask(record, conventions);
    const outline = outlineOf(fitted, name, record.rawDescription);
    const { alias, archived, hasFailed } = record;
    const { status, updated_at } = fitted.content;
    // The list is copied to save memory, since an array that has been pushed to is mostly spare capacity.
    const links = record.links.length > 0 ? record.links.slice() : NO_LINKS;
    const task = { outline, ordinal, alias, archived, links, status, hasFailed, updated_at };
    const duplicate = byKey.get(outline.key);
    if (
      duplicate?.archived === archived &&
      outline.old_id !== null &&
      !ROUNDED_ID.test(outline.old_id) &&
      duplicate.outline.title_digest === outline.title_digest
    ) {
      // A merge can leave two versions of one line. Where their dates do not say, a closed one is the later.
      problems.add("duplicate_id", name, `It comes again at ${record.place}. Only the one last updated is imported.`);
      skip("duplicate");
      const lead = (task.updated_at ?? 0) - (duplicate.updated_at ?? 0);
      if (lead < 0 || (lead === 0 && (duplicate.outline.is_closed || !outline.is_closed))) continue;
      outline.undated_key = duplicate.outline.undated_key;
    } else {
      if (duplicate) outline.key = digestOf(outline.key, countOf(outline.key) + 1);
      const count = outline.undated_key ? countOf(outline.undated_key) : 0;
      if (count > 0) outline.undated_key = digestOf(outline.undated_key ?? null, count);
    }
    byKey.set(outline.key, task);
    for (const [code, message] of fitted.problems) problems.add(code, name, message);
    readers.add(record.readers);
    for (const what of new Set(record.dropped)) dropped.set(what, (dropped.get(what) ?? 0) + 1);
    for (const field of new Set(fitted.content.fields.map(({ name }) => name)))
      if (otherFields.has(field) || otherFields.size < LIMITS.workItems)
        otherFields.set(field, (otherFields.get(field) ?? 0) + 1);
  }
  const found = [...byKey.values()].sort((a, b) => a.ordinal - b.ordinal);
  const remainders = resolveLinks(backlog, found, skippedIds, problems);
  const [outlines, ordinals] = [found.map(({ outline }) => outline), found.map(({ ordinal }) => ordinal)];
  return { outlines, ordinals, ...remainders, conventions, skipped, otherFields, dropped, readers, problems };
}

/**
 * A task's key is its id and creation day, since trackers reuse ids. Without an id, its title and description serve.
 */
function outlineOf({ old_id, created_at, content }: FittedTask, record: string, rawDescription?: string): Outline {
  const title_digest = wordingDigest(content.title);
  const description = rawDescription ?? content.description;
  const parts = old_id === null ? [title_digest, wordingDigest(description)] : [old_id.toLowerCase()];
  const isDated = created_at !== null;
  return {
    key: recordKeyOf(created_at, ...parts),
    undated_key: isDated ? recordKeyOf(null, ...parts) : undefined,
    title_digest,
    description_digest: !isDated && description ? wordingDigest(description) : undefined,
    is_closed: CLOSED_STATUSES.includes(content.status),
    old_id,
    record,
    created_at,
    parent: null,
    after: [],
  };
}

/** Infers the date order from the file's other dates, and refuses if they do not agree on one. */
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

/** The second pass, which yields the content of each task that the first pass found. */
export async function* contentsOf(
  backlog: Backlog,
  { outlines, ordinals, holds, leftOver, unresolved, conventions }: BacklogIndex,
): AsyncGenerator<Content> {
  let [ordinal, next] = [0, 0];
  for await (const record of backlog.records()) {
    const outline = outlines[next];
    if (++ordinal !== ordinals[next] || !outline) continue;
    const whole = (task: ForeignTask) => ({
      ...task,
      hold: holds.get(next) ?? task.hold,
      fields: task.fields.concat(unresolved.get(next) ?? []),
    });
    const fitted = "skipped" in record ? undefined : fitTask(whole(record), conventions);
    if (fitted?.old_id !== outline.old_id || wordingDigest(fitted.content.title) !== outline.title_digest) break;
    yield leftOver.has(next++) ? { ...fitted.content, status: "triage" } : fitted.content;
  }
  if (next < outlines.length)
    throw new VouchError("conflict", "The file changed while it was being read.", "Nothing was imported. Try again.");
}
