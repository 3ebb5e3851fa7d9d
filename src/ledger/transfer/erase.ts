import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { name, optional } from "../../core/input/input-fields.ts";
import { requirePerson } from "../access/permissions.ts";
import { defineOperation } from "../context/context.ts";
import { eraseActor } from "./erase-actor.ts";
import { eraseNote } from "./erase-note.ts";
import { Rewriter } from "./rewriter.ts";

export interface Erasure {
  /** The note's id, or the actor's pseudonym. */
  erased: string;
  of: "note" | "actor";
  dry_run: boolean;
  /** How many rows were rewritten or removed, by table. */
  rows: Record<string, number>;
}

export const erase = defineOperation({
  summary: "Remove a note's text, or an actor's name, from the ledger and its history for good",
  effect: "write",
  scrubs: true,
  input: () =>
    z.strictObject({
      id: optional(name(), "The note, such as note:42 (its author, if a person, or the owner)"),
      actor: optional(name(), "The person or agent to make anonymous (owner only)"),
      dry_run: optional(z.boolean(), "Say what it would change, and change nothing"),
    }),
  isDryRun: ({ dry_run }) => dry_run === true,
  async handler(context, { id, actor, dry_run = false }): Promise<Erasure> {
    requirePerson(context, "erase");
    const rewriter = new Rewriter(context.db);
    const done = (of: Erasure["of"], erased: string) => ({ erased, of, dry_run, rows: rewriter.counts });
    if (id !== undefined && actor === undefined) return done("note", await eraseNote(context, rewriter, id));
    if (actor !== undefined && id === undefined) return done("actor", await eraseActor(context, rewriter, actor));
    throw new VouchError(
      "invalid_input",
      "Name either a note or an actor.",
      "For example: vouch erase note:42, or vouch erase --actor NAME",
    );
  },
});
