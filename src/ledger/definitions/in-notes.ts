import { someOf } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { type Entry, requireAuthor } from "../entries/entries.ts";
import { closing } from "../notifications/items.ts";
import { ask } from "../notifications/notifications.ts";

// Any note may hold definitions. They are parsed whenever its text is written, and must then be verified anew.

const blocksOf = ({ db }: Context, note: Entry) => db.selectFrom("definitions").where("entry_id", "=", note.id);

export const mayDefine = (text: string): boolean => /platform\s+task/.test(text);

export async function saveBlocks(context: Context, note: Entry, text: string, event: number): Promise<void> {
  const { db, now, settings } = context;
  if (note.version > 1) {
    await db.deleteFrom("definitions").where("entry_id", "=", note.id).execute();
    await closing(db, now).where("entry_id", "=", note.id).where("code", "=", "VERIFY").execute();
  }
  if (note.type !== "note" || !mayDefine(text)) return;
  const blocks = (await import("./blocks.ts")).blocksIn(text);
  for (const block of blocks) {
    const content = "terms" in block ? { terms: JSON.stringify(block.terms) } : { problem: block.problem };
    await db
      .insertInto("definitions")
      .values({ entry_id: note.id, name: block.name, ...content })
      .execute();
  }
  await tellOfBlocks(context, note);
  if (blocks.length === 0 || blocks.some((block) => "problem" in block)) return;
  const message = `${context.caller.name} proposes the definition ${someOf(blocks.map(({ name }) => name))} in ${note.ref}.`;
  const closer = `vouch definition verify ${note.ref} --if-version ${note.version}`;
  await ask(context, { event, about: note }, settings.owner, { code: "VERIFY", message, closer });
}

/** Tells whoever writes or opens the note of its definitions that do not parse or are not verified. */
export async function tellOfBlocks(context: Context, note: Entry): Promise<void> {
  if (note.status === "retired" || note.status === "superseded") return;
  for (const { name, problem, verified_by } of await blocksOf(context, note).selectAll().execute()) {
    if (problem) context.tell("DEFINITION_UNPARSED", `${note.ref}: ${problem}`, `vouch revise ${note.ref} @FILE`);
    else if (verified_by === null)
      context.tell(
        "DEFINITION_UNVERIFIED",
        `The definition ${name} waits for a person.`,
        `vouch definition verify ${note.ref}`,
      );
  }
}

/** Guards a note that holds a definition, since replacing it would halt every task under that definition. */
export async function requireMayReplace(context: Context, note: Entry): Promise<void> {
  const verified = await blocksOf(context, note).select("name").where("verified_by", "is not", null).executeTakeFirst();
  if (verified) requireAuthor(context, note, "replace", "Propose a new version instead: vouch definition propose FILE");
}
