import { VouchError } from "../../core/errors/errors.ts";
import type { BacklogChoice, ImportFormat } from "../../core/import/import-formats.ts";
import { MINUTE } from "../../core/input/duration.ts";
import { taskRef } from "../../core/input/refs.ts";
import { CLOSED_STATUSES } from "../../core/task/task.ts";
import type { Restriction } from "../../store/store.ts";
import { quoted } from "../../util/text/text.ts";
import { isOpenTo } from "../access/restriction.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import type { Outline } from "./input.ts";

// Finds the records that an earlier import has brought in. An id alone cannot tell, since many backlogs number from 1,
// and nor can a title, which gets edited. So each origin names its backlog. A file that mostly disagrees with a backlog
// is another one. Where it mostly agrees, and the rest could be edits or another project's tasks, the importer must say.

const PAGE = 5000;

/** Ids such as Asana's and Trello's, which no two tasks share. */
const UNIQUE_ID = /^(\d{15,}|[\da-f-]{24,})$/i;

export interface Earlier {
  id: number;
  /** Whether a unique id or the second of its creation shows that it is this record. */
  is_certain: boolean;
  is_retitled: boolean;
  /** Undefined unless both have a description that can be compared. */
  is_reworded: boolean | undefined;
  is_open: boolean;
  space: string;
  /** Whether all who may read the new tasks may read this one, as a link to it needs. */
  is_linkable: boolean;
}

interface EarlierBacklog {
  number: number;
  size: number;
  /** Its tasks that have the key of a record, by the position of that record's outline. */
  tasks: Map<number, Earlier>;
}

interface Import {
  source: ImportFormat;
  outlines: readonly Outline[];
  readers: Restriction;
  /** Only where the importer named one. */
  space: string | undefined;
  choice: BacklogChoice | undefined;
}

export interface Recognised {
  /** Undefined for a backlog that has not been imported before. */
  backlog: number | undefined;
  /** The tasks that are here already, by the position of their outlines. */
  tasks: Map<number, Earlier>;
}

/** The key holds the task's id, so that it cannot collide with the key of a task that the importer may not see. */
export const originKey = (backlog: number, { key, title_digest, description_digest }: Outline, id: number): string =>
  [backlog, key, title_digest, id, description_digest].join(" ").trim();

const agrees = ({ is_certain, is_retitled }: Earlier) => is_certain || !is_retitled;

const sum = ({ tasks }: EarlierBacklog, score: (task: Earlier) => number) =>
  [...tasks.values()].reduce((total, task) => total + score(task), 0);

export async function recognise(context: Context, given: Import): Promise<Recognised> {
  const { outlines, choice } = given;
  const ranked = (await backlogsLike(context, given))
    .map((backlog) => ({
      ...backlog,
      agreement: sum(backlog, (task) => (agrees(task) ? 1 : -1)),
      likeness: sum(backlog, (task) => Number(task.is_reworded === false) + Number(task.space === given.space)),
    }))
    .sort((a, b) => b.agreement - a.agreement || b.likeness - a.likeness || a.size - b.size);
  const chosen = ranked.filter((backlog, rank) =>
    choice === "new"
      ? // Even then, a repeat of this very import adds nothing.
        backlog.agreement === outlines.length && backlog.size === outlines.length && !doubtAbout(backlog, given, false)
      : backlog.agreement > 0 || (choice === "same" && rank === 0),
  );

  // A backlog that was imported in parts counts as several. One that overlaps a closer match is another project's.
  const tasks = new Map<number, Earlier>();
  const parts = chosen.filter((backlog) => {
    const isPart = [...backlog.tasks.keys()].every((position) => !tasks.has(position));
    for (const [position, task] of backlog.tasks)
      if (isPart || (task.is_certain && !tasks.has(position))) tasks.set(position, task);
    return isPart;
  });
  for (const backlog of choice ? [] : parts) {
    const doubt = doubtAbout(backlog, given, tasks.size < outlines.length);
    if (doubt)
      throw new VouchError(
        "invalid_input",
        `This is either a later version of a backlog that came in before, or another one that resembles it: ${doubt}.`,
        "Add --backlog same to bring in only its new tasks, or --backlog new to bring in all of them.",
      );
  }
  return { backlog: parts[0]?.number, tasks };
}

/** Names a sign that the file is not this backlog, although their records mostly agree. */
function doubtAbout(backlog: EarlierBacklog, { outlines, space }: Import, hasNewRecords: boolean): string | undefined {
  const isMostlyReworded =
    sum(backlog, ({ is_reworded }) => (is_reworded === undefined ? 0 : is_reworded ? 1 : -1)) > 0;
  const hasParted = hasNewRecords && backlog.size > backlog.tasks.size;
  for (const [position, task] of backlog.tasks) {
    if (task.is_certain) continue;
    const { record, old_id, created_at } = outlines[position] as Outline;
    const pair = `its ${quoted(record)} and ${taskRef(task.id)}`;
    if (task.is_retitled) return `${pair} have the same id, but different titles`;
    if (task.is_reworded && isMostlyReworded) return `${pair} have the same title, but different descriptions`;
    if (space !== undefined && task.space !== space) return `${pair} are alike, but that is in another space`;
    if (hasParted && old_id === null && created_at === null)
      return `${pair} have the same words, but each backlog has tasks that the other lacks`;
  }
  return undefined;
}

async function backlogsLike(context: Context, { source, outlines, readers }: Import): Promise<EarlierBacklog[]> {
  const backlogs = new Map<number, EarlierBacklog>();
  let positions: Map<string, number> | undefined;
  for await (const row of originsFrom(context, source)) {
    positions ??= positionsByKey(outlines);
    const [number, key = "", title, , description] = row.key.split(" ");
    const backlog = backlogs.get(Number(number)) ?? { number: Number(number), size: 0, tasks: new Map() };
    backlogs.set(backlog.number, backlog);
    backlog.size++;
    const position = positions.get(key) ?? -1;
    const outline = outlines[position];
    if (!outline) continue;
    const isSameSecond = outline.created_at === row.created_at && row.created_at % MINUTE !== 0;
    const task: Earlier = {
      id: row.id,
      is_certain: isSameSecond || UNIQUE_ID.test(outline.old_id ?? ""),
      is_retitled: title !== outline.title_digest,
      is_reworded: description && outline.description_digest ? description !== outline.description_digest : undefined,
      is_open: !CLOSED_STATUSES.includes(row.status),
      space: row.space,
      is_linkable: isOpenTo(row, readers),
    };
    if (agrees(task) || !backlog.tasks.has(position)) backlog.tasks.set(position, task);
  }
  return [...backlogs.values()].filter(({ tasks }) => tasks.size > 0);
}

function positionsByKey(outlines: readonly Outline[]): Map<string, number> {
  const positions = new Map<string, number>();
  for (const [position, { undated_key }] of outlines.entries()) if (undated_key) positions.set(undated_key, position);
  for (const [position, { key }] of outlines.entries()) positions.set(key, position);
  return positions;
}

async function* originsFrom(context: Context, source: ImportFormat) {
  const origins = visibleTasks(context)
    .innerJoin("origins", "origins.task_id", "tasks.id")
    .select(["id", "key", "created_at", "status", "space", "audience", "level"])
    .where("source", "=", source)
    .orderBy("key")
    .limit(PAGE);
  for (let last: string | undefined = ""; last !== undefined; ) {
    const page: Awaited<ReturnType<typeof origins.execute>> = await origins.where("key", ">", last).execute();
    yield* page;
    last = page[PAGE - 1]?.key;
  }
}
