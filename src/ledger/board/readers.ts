import * as z from "zod/mini";
import { optional, reference, spaceField } from "../../core/input/input-fields.ts";
import { tryRef } from "../../core/input/refs.ts";
import { compareText, unique } from "../../util/text/text.ts";
import { mayRead, readerNamed } from "../access/reader.ts";
import { type AccessView, viewAccess } from "../access/restriction.ts";
import { defineOperation } from "../context/context.ts";
import { loadEntry } from "../entries/entries.ts";
import { spaceOf } from "../membership/membership.ts";
import { knownNames, tokenHolders } from "../membership/presence.ts";
import { addressBook } from "../notifications/addressed.ts";
import { loadTask } from "../tasks/tasks.ts";

export interface Readers {
  space: string;
  /** What narrows them: the restrictions of the entry, and of the task that it is on. */
  restrictions: AccessView[];
  /** The others who may read it, of those who have used the ledger or hold a token for the space. */
  names: string[];
  /** The other names that an `@name` can stand for: the caller's, those of sessions, and those of `excluded`. */
  aliases: string[];
  /** Those who have used the ledger, and may not read it. */
  excluded: string[];
}

export const listReaders = defineOperation({
  summary: "Say who will read what you write in a space, or in answer to something",
  effect: "read",
  input: () =>
    z.strictObject({
      id: optional(reference(), "The task, note or message that you write on"),
      space: spaceField("The space, for what is on nothing"),
    }),
  async handler(context, input): Promise<Readers> {
    const { caller, settings, session } = context;
    const entry = input.id === undefined ? undefined : await loadEntry(context, input.id);
    const task = entry?.task_id ? await loadTask(context, entry.task_id) : undefined;
    const space = entry?.space ?? (await spaceOf(context, input.space));
    // What a session writes is never below its label.
    const restrictions = [entry, task, { audience: null, level: session.level }]
      .flatMap((part) => (part ? { audience: part.audience, level: part.level } : []))
      .filter(({ audience, level }) => audience !== null || level > 0);

    const holders = await tokenHolders(context, space);
    const barred = new Set(holders.filter(({ mayEnter }) => !mayEnter).map(({ name }) => name));
    const invited = holders.map(({ name }) => name).filter((name) => !barred.has(name));
    const others = unique([...(await knownNames(context)), ...invited])
      .filter((name) => name !== caller.name)
      .sort(compareText);
    // The agent that a person's token lends to has that person's spaces.
    const reads = (name: string) =>
      (name === settings.owner || !barred.has(name.replace(/\/agent$/, ""))) &&
      restrictions.every((restriction) => mayRead(readerNamed(settings, name), restriction));
    const names = others.filter(reads);
    const book = unique([caller.name, ...(await addressBook(context, space))]);
    return {
      space,
      restrictions: restrictions.map(viewAccess),
      names,
      aliases: book.filter((name) => !names.includes(name) && tryRef(name)?.type !== "session"),
      excluded: others.filter((name) => !reads(name)),
    };
  },
});
