// In any call, `ann/T-1` names what Ann brought as her T-1. A plain `T-1` is always this ledger's.

import { VouchError } from "../../core/errors/errors.ts";
import { DAY } from "../../core/input/duration.ts";
import { formatRef, splitFormerId, tryRef } from "../../core/input/refs.ts";
import { quoted, someOf } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { tasksNumbered } from "../tasks/origin.ts";

const ID_FIELDS = ["id", "ids", "task", "parent", "after", "drop_after", "note_id", "reply_to", "replaces"];

/** For how long people and their agents are told that an id of theirs has changed. */
const REMINDING = 30 * DAY;

/** The input, with each former id replaced by the present one. */
export async function withPresentIds<Input extends Record<string, unknown>>(
  context: Omit<Context, "session">,
  input: Input,
): Promise<Input> {
  const fields = ID_FIELDS.filter((field) => input[field] !== undefined);
  const names = fields.flatMap((field) => input[field]);
  const numbered = await tasksNumbered(context, names);
  const others = names.filter((name) => !numbered.has(name));
  const present = new Map([...numbered, ...(await broughtIds(context, others))]);
  if (present.size === 0) return input;
  const replaced = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(replaced) : (present.get(value) ?? value);
  return { ...input, ...Object.fromEntries(fields.map((field) => [field, replaced(input[field])])) };
}

async function broughtIds(
  { db, caller, now, tell, person }: Omit<Context, "session">,
  names: unknown[],
): Promise<Map<unknown, string>> {
  const present = new Map<unknown, string>();
  const named = names.flatMap((given) => {
    const { bringer, ref } =
      (typeof given === "string" && (splitFormerId(given) ?? { bringer: undefined, ref: tryRef(given) })) || {};
    return ref?.id === undefined ? [] : { given, bringer, old: formatRef(ref) };
  });
  if (named.length === 0) return present;
  const olds = named.map(({ old }) => old);
  const rows = await db.selectFrom("former_ids").selectAll().where("old_ref", "in", olds).orderBy("at").execute();
  if (rows.length === 0) return present;

  const own = caller.kind === "person" ? caller.name : await person();
  for (const { given, bringer, old } of named) {
    const found = rows.filter((row) => row.old_ref === old && row.bringer === (bringer ?? own));
    if (bringer === undefined) {
      for (const { ref } of found.filter(({ ref, at }) => ref !== old && now - at < REMINDING))
        tell("FORMER_ID", `This is the team's ${old}. The ${old} that ${own} brought from a clone is now ${ref}.`);
    } else if (found.length > 1) {
      const message = `Several had the id ${quoted(String(given))}: ${someOf(found.map(({ ref }) => ref))}.`;
      throw new VouchError("ambiguous_task", message, "Name the one you mean by its id here.");
    } else if (found[0]) present.set(given, found[0].ref);
  }
  return present;
}
