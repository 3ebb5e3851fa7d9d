import { isoTime } from "../../core/input/duration.ts";
import type { DefinitionTerms } from "../../core/task/definition.ts";
import type { StoppedTask } from "../../core/task/stopped-tasks.ts";
import { type AccessView, viewAccess } from "../access/restriction.ts";
import { isVisibleEntry, visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { withClaims } from "../tasks/tasks.ts";
import {
  blocksOfNotes,
  type Definition,
  definitionRef,
  definitionsInForce,
  discloseDefinition,
  nameIn,
} from "./definitions.ts";

/** An `outdated` version was verified, but a newer one has been verified since, or its note was replaced. */
export type DefinitionState = "in-force" | "proposed" | "unparsed" | "outdated" | "retired";

export interface DefinitionView extends AccessView {
  /** The id of its note, which also serves as its version. */
  id: string;
  name: string;
  /** The name with its version, as tasks record it. */
  definition: string;
  state: DefinitionState;
  verified: { by: string; at: string } | null;
  /** Null where it does not parse, and `problem` says why. */
  terms: DefinitionTerms | null;
  problem: string | null;
  /** For a proposed version: the running tasks that it would stop, as far as the caller may see them. */
  stops: StoppedTask[];
}

async function runningUnder(context: Context, versions: readonly Definition[]) {
  if (versions.length === 0) return [];
  const under = visibleTasks(context)
    .selectAll()
    .where(
      "definition",
      "in",
      versions.map(({ ref }) => ref),
    );
  const tasks = await withClaims(context, await under.where("status", "=", "doing").orderBy("id").execute());
  return tasks.flatMap(({ ref, definition, holders: [holder] }) =>
    holder && definition ? { id: ref, holder: holder.name, under: definition } : [],
  );
}

/** The versions that the caller may read, newest first: those in one note, or all. */
export async function viewDefinitions(context: Context, entry?: number): Promise<DefinitionView[]> {
  const inForce = await definitionsInForce(context);
  const current = inForce.map(({ ref }) => ref);
  const rows = await blocksOfNotes(context)
    .selectAll("definitions")
    .select(["number", "status", "audience", "level"])
    .where(isVisibleEntry(context))
    .$if(entry !== undefined, (all) => all.where("entry_id", "=", entry ?? 0))
    .execute();
  for (const row of rows) discloseDefinition(context, definitionRef(row));
  const challenged = inForce.filter(({ name }) => rows.some((row) => row.name === name && row.verified_by === null));
  const running = await runningUnder(context, challenged);
  return rows
    .sort((a, b) => b.number - a.number || (a.name < b.name ? -1 : 1))
    .map((row) => {
      const { name, status, problem, verified_by, verified_at } = row;
      const definition = definitionRef(row);
      const isOvertaken = status === "superseded" || verified_by !== null;
      const waiting = isOvertaken ? "outdated" : problem ? "unparsed" : "proposed";
      const state = current.includes(definition) ? "in-force" : status === "retired" ? "retired" : waiting;
      // Of two verified versions the newer note is in force.
      const stopped = running.filter(
        ({ under }) => state === "proposed" && nameIn(under) === name && Number(under.split(":").at(-1)) < row.number,
      );
      return {
        id: `note:${row.number}`,
        name,
        definition,
        state,
        verified: verified_by === null ? null : { by: verified_by, at: isoTime(verified_at ?? 0) },
        terms: JSON.parse(row.terms ?? "null"),
        problem,
        stops: stopped.map(({ id, holder }) => ({ id, holder })),
        ...viewAccess(row),
      };
    });
}
