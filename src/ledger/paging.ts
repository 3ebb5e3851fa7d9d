import * as z from "zod/mini";
import { VouchError } from "../core/errors.ts";
import { optional, text } from "../core/fields.ts";
import { LIMITS } from "../core/limits.ts";
import { parseInput } from "../core/operation.ts";
import { countFitting } from "../core/text.ts";

export interface Page<Item> {
  total: number;
  /** False where more items follow this page. */
  complete: boolean;
  items: Item[];
  /** The command that prints the next page. */
  more: string | null;
  /** The same for programs: pass it, alone, as `cursor`. */
  cursor: string | null;
}

/** The sort key of an item. A page resumes after it, so writes in between cause no gaps or repeats. */
type Position = number[];

export interface Paging<Input> {
  input: Input;
  after: Position | undefined;
  limit: number | undefined;
  /** How many items to fetch: one more than can be shown, to learn whether any follow. */
  fetch: number;
}

const DEFAULT_ITEMS = 20;

export const pagingFields = () => ({
  limit: optional(
    z.int().check(z.minimum(1), z.maximum(LIMITS.pageItems)),
    "How many to show (default: 20, or as many as fit in 8 KB)",
  ),
  cursor: optional(text(), "Continue an earlier list, with its filters"),
});

export function resumePaging<Input extends { limit?: number | undefined; cursor?: string | undefined }>(
  operation: { input: () => z.ZodMiniObject },
  given: Input,
): Paging<Input> {
  const resumed = given.cursor === undefined ? undefined : decodeCursor(given.cursor);
  const input = resumed ? (parseInput(operation, resumed.input) as Input) : given;
  const limit = given.limit ?? input.limit;
  return { input, after: resumed?.after, limit, fetch: (limit ?? DEFAULT_ITEMS) + 1 };
}

function decodeCursor(cursor: string): { input: unknown; after: Position } {
  try {
    const [input, ...after] = JSON.parse(Buffer.from(cursor, "base64url").toString()) as unknown[];
    if (after.every((key) => typeof key === "number" && key === (key | 0))) return { input, after: after as Position };
  } catch {
    // Reported below, like any other cursor that Vouch did not write.
  }
  throw new VouchError(
    "invalid_input",
    "That cursor is not one of Vouch's.",
    "Pass it exactly as the last page gave it.",
  );
}

export function fitPage<Item>(
  { input, limit, fetch }: Paging<object>,
  found: { items: Item[]; positions: Position[]; total: number; command: string },
): Page<Item> {
  const candidates = found.items.slice(0, fetch - 1);
  const fitting = countFitting(
    candidates.map((item) => JSON.stringify(item)),
    LIMITS.replyBytes,
  );
  const items = limit === undefined ? candidates.slice(0, Math.max(1, fitting)) : candidates;
  const last = found.positions[items.length - 1];
  if (!last || items.length === found.items.length)
    return { total: found.total, complete: true, items, more: null, cursor: null };
  const cursor = Buffer.from(JSON.stringify([input, ...last])).toString("base64url");
  return { total: found.total, complete: false, items, more: `${found.command} --cursor ${cursor}`, cursor };
}
