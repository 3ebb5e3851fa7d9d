import { type SelectQueryBuilder, sql } from "kysely";
import type * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { optional, positive, text } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { parseInput } from "../../core/operation/operation.ts";
import { countFitting } from "../../util/text/text.ts";
import type { Context } from "./context.ts";

export interface Page<Item> {
  total: number;
  /** False where more items follow this page. */
  complete: boolean;
  items: Item[];
  /** The command that prints the next page. */
  more: string | null;
  /** Gets the next page when a program passes it, alone, as `cursor`. */
  cursor: string | null;
}

/** The sort key of an item. A page resumes after it, so writes in between cause no gaps or repeats. */
type Position = number[];

export interface Paging<Input> {
  input: Input;
  after: Position | undefined;
  /** When the first page was made, so that "the last day" means the same on all of them. */
  now: number;
  limit: number | undefined;
  /** How many items to fetch: one more than can be shown, to learn whether any follow. */
  fetch: number;
  /** Gives the text that an item takes up in a default reply, where that is not its JSON. */
  line?: (item: never) => string;
}

const DEFAULT_ITEMS = 20;

export const pagingFields = () => ({
  limit: optional(positive(LIMITS.pageItems), "How many to show (default: 20, or as many as fit in 8 KB)"),
  cursor: optional(text(), "Continue an earlier list, with its filters"),
});

export function resumePaging<Input extends { limit?: number | undefined; cursor?: string | undefined }>(
  context: Context,
  operation: { input: () => z.ZodMiniObject },
  given: Input,
): Paging<Input> {
  const resumed = given.cursor === undefined ? undefined : decodeCursor(given.cursor);
  const input = resumed ? (parseInput(operation, resumed.input) as Input) : given;
  const limit = given.limit ?? input.limit;
  return { input, after: resumed?.after, now: resumed?.now ?? context.now, limit, fetch: (limit ?? DEFAULT_ITEMS) + 1 };
}

function decodeCursor(cursor: string): { input: unknown; now: number; after: Position } {
  try {
    const [input, now, ...after] = JSON.parse(Buffer.from(cursor, "base64url").toString()) as [unknown, ...number[]];
    if (now !== undefined && Number.isSafeInteger(now) && after.every((key) => key === (key | 0)))
      return { input, now, after };
  } catch {
    // A cursor that does not parse is reported below, like any other that Vouch did not write.
  }
  throw new VouchError(
    "invalid_input",
    "That cursor is not one of Vouch's.",
    "Pass it exactly as the last page gave it.",
  );
}

/** How many rows a query has. */
export async function countOf<Db, Table extends keyof Db>(
  query: SelectQueryBuilder<Db, Table, object>,
): Promise<number> {
  const [row] = (await query.select(sql`count(*)`.as("total")).execute()) as { total: number }[];
  return row?.total ?? 0;
}

export function fitPage<Item>(
  { input, now, limit, fetch, line = JSON.stringify }: Paging<object>,
  found: { items: Item[]; positions: Position[]; total: number; command: string },
): Page<Item> {
  const candidates = found.items.slice(0, fetch - 1);
  const fitting = countFitting(
    candidates.map((item) => line(item as never)),
    LIMITS.replyBytes,
  );
  const items = limit === undefined ? candidates.slice(0, Math.max(1, fitting)) : candidates;
  const last = found.positions[items.length - 1];
  if (!last || items.length === found.items.length)
    return { total: found.total, complete: true, items, more: null, cursor: null };
  const cursor = Buffer.from(JSON.stringify([input, now, ...last])).toString("base64url");
  return { total: found.total, complete: false, items, more: `${found.command} --cursor ${cursor}`, cursor };
}
