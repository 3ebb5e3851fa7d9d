import type { ImportFormat } from "../../core/import/import-formats.ts";
import { MINUTE } from "../../core/input/duration.ts";
import type { Restriction } from "../../store/store.ts";
import { isOpenTo } from "../access/restriction.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import type { Outline } from "./input.ts";

// Finds the records that an earlier import has brought in. An id alone cannot tell, since many backlogs number from 1,
// and nor can a title, which gets edited. So each origin names its backlog, and a file counts as that backlog if most
// of the records that they share agree.

const PAGE = 5000;

export interface Earlier {
  id: number;
  is_retitled: boolean;
  /** Whether all who may read the new tasks may read this one, as a link to it needs. */
  is_linkable: boolean;
}

export interface Recognised {
  /** Undefined for a backlog that has not been imported before. */
  backlog: number | undefined;
  /** The tasks that are here already, by the position of their outlines. */
  tasks: Map<number, Earlier>;
}

/** The key ends in the task's id, so that it cannot collide with the key of a task that the importer may not see. */
export const originKey = (backlog: number, { key, title_digest }: Outline, id: number): string =>
  [backlog, key, title_digest, id].join(" ");

export async function recognise(
  context: Context,
  source: ImportFormat,
  outlines: readonly Outline[],
  readers: Restriction,
): Promise<Recognised> {
  const backlogs = new Map<number, { agreement: number; tasks: Map<number, Earlier> }>();
  let positions: Map<string, number> | undefined;
  for await (const row of originsFrom(context, source)) {
    positions ??= new Map(outlines.map(({ key }, position) => [key, position]));
    const [number, key = "", title] = row.key.split(" ");
    const position = positions.get(key) ?? -1;
    const outline = outlines[position];
    if (!outline) continue;
    const backlog = backlogs.get(Number(number)) ?? { agreement: 0, tasks: new Map() };
    backlogs.set(Number(number), backlog);
    const is_retitled = title !== outline.title_digest;
    const isSameSecond = outline.created_at === row.created_at && row.created_at % MINUTE !== 0;
    backlog.agreement += !is_retitled || isSameSecond ? 1 : -1;
    backlog.tasks.set(position, { id: row.id, is_retitled, is_linkable: isOpenTo(row, readers) });
  }

  // A backlog that was imported in parts counts as several. Where they differ on a record, the closest match decides.
  const [closest, ...others] = [...backlogs]
    .filter(([, { agreement }]) => agreement > 0)
    .sort(([, a], [, b]) => b.agreement - a.agreement);
  const tasks = closest?.[1].tasks ?? new Map<number, Earlier>();
  for (const [, other] of others)
    for (const [position, task] of other.tasks) if (!tasks.has(position)) tasks.set(position, task);
  return { backlog: closest?.[0], tasks };
}

async function* originsFrom(context: Context, source: ImportFormat) {
  const origins = visibleTasks(context)
    .innerJoin("origins", "origins.task_id", "tasks.id")
    .select(["id", "key", "created_at", "audience", "level"])
    .where("source", "=", source)
    .orderBy("key")
    .limit(PAGE);
  for (let last: string | undefined = ""; last !== undefined; ) {
    const page: Awaited<ReturnType<typeof origins.execute>> = await origins.where("key", ">", last).execute();
    yield* page;
    last = page[PAGE - 1]?.key;
  }
}
