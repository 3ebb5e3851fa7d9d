// Which definitions of tasks are in force, and what they allow and require.

import { VouchError } from "../../core/errors/errors.ts";
import { DEFINITION_REFERENCE, type DefinitionTerms } from "../../core/task/definition.ts";
import type { Restriction } from "../../store/store.ts";
import { quoted } from "../../util/text/text.ts";
import { disclose } from "../access/label.ts";
import { mayRead } from "../access/reader.ts";
import { isVisibleEntry } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";

/** A version of a definition that is in force. Its restriction is its note's, together with that of the note's task. */
export interface Definition extends Restriction {
  name: string;
  /** The space of its note. The definition itself is in force in every space. */
  space: string;
  /** `name@note:42`, as tasks record it. */
  ref: string;
  terms: DefinitionTerms;
}

export const nameIn = (ref: string): string => ref.slice(0, ref.indexOf("@"));

export const noteIn = (ref: string): string => ref.slice(ref.indexOf("@") + 1);

/** Records that the reply names this version of a definition, and so its note. */
export const discloseDefinition = (context: Context, ref: string | null | undefined): void =>
  disclose(context, ref && noteIn(ref));

export const definitionRef = ({ name, number }: { name: string; number: number }): string => `${name}@note:${number}`;

/** A disputed note stays active, or any agent could halt all tasks of a definition by disputing it. */
const ACTIVE = ["current", "disputed"] as const;

export const blocksOfNotes = ({ db }: Context) =>
  db.selectFrom("definitions").innerJoin("entries", "entries.id", "definitions.entry_id");

/** For each name, the newest version that is active and verified. This checks no access. */
export async function definitionsInForce(context: Context, name?: string): Promise<Definition[]> {
  const rows = await blocksOfNotes(context)
    .leftJoin("tasks", "tasks.id", "entries.task_id")
    .select(["name", "number", "definitions.terms", "entries.space", "entries.audience", "entries.level"])
    .select(["tasks.audience as task_audience", "tasks.level as task_level"])
    .where("verified_by", "is not", null)
    .where("entries.status", "in", ACTIVE)
    .$if(name !== undefined, (all) => all.where("name", "=", name ?? ""))
    .orderBy("number")
    .execute();
  return [...new Map(rows.map((row) => [row.name, row])).values()].map((row) => ({
    name: row.name,
    space: row.space,
    ref: definitionRef(row),
    terms: JSON.parse(row.terms ?? ""),
    audience: row.audience ?? row.task_audience,
    level: Math.max(row.level, row.task_level ?? 0),
  }));
}

/** The version that `ref` names, if it is the one in force. */
export async function inForce(context: Context, ref: string): Promise<Definition | undefined> {
  return (await definitionsInForce(context, nameIn(ref))).find((current) => current.ref === ref);
}

/** The version in force under a name, if the caller may read it. */
export async function readableInForce(context: Context, name: string): Promise<Definition | undefined> {
  return (await definitionsInForce(context, name)).find((current) => mayRead(context.reader, current));
}

/** `given` is a name, and may add the version that it expects. */
export async function requireDefinition(context: Context, given: string): Promise<Definition> {
  const [, name = "", number] = DEFINITION_REFERENCE.exec(given) ?? [];
  const current = await readableInForce(context, name);
  if (current && (number === undefined || current.ref === definitionRef({ name, number: Number(number) })))
    return current;
  if (current)
    throw new VouchError(
      "not_in_force",
      `${given} is not in force; ${current.ref} is.`,
      `Leave the version out: ${name}`,
    );

  const newest = await blocksOfNotes(context)
    .select(["number", "problem", "verified_by"])
    .where("name", "=", name)
    .where("status", "in", ACTIVE)
    .where(isVisibleEntry(context))
    .orderBy("number", "desc")
    .executeTakeFirst();
  const note = `note:${newest?.number}`;
  if (name && newest?.problem) throw unparsed(note, newest.problem);
  if (name && newest?.verified_by === null) {
    const hint = `A person verifies it with: vouch definition verify ${note}`;
    throw new VouchError("not_in_force", `The definition ${quoted(name)} is not in force.`, hint);
  }
  throw new VouchError(
    "not_found",
    `There is no definition ${quoted(given)}.`,
    "See those in force: vouch definition list",
  );
}

export function unparsed(note: string, problem: string): VouchError {
  return new VouchError("invalid_definition", `${note}: ${problem}`, `Mend it with: vouch revise ${note} @FILE`);
}
