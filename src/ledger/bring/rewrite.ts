// Rewrites a brought row for this ledger: its ids, names, space and restriction. It goes by the catalogue.

import { LIMITS } from "../../core/input/limits.ts";
import { parseRef, reportRef, tryRef } from "../../core/input/refs.ts";
import { type ActorKey, actorKey, actorName, isPersonKey } from "../../core/operation/caller.ts";
import { type Column, columnsOf, isTable, type Table } from "../../store/catalogue.ts";
import { clip } from "../../util/text/text.ts";
import { notAllowed } from "../access/permissions.ts";
import { groupAudience, mayRead } from "../access/reader.ts";
import type { Context } from "../context/context.ts";
import { withStrings } from "../erasure/rewriter.ts";
import type { NewIds } from "./new-ids.ts";
import type { PackedRow } from "./rows.ts";

/** What holds for all the rows of one attempt. */
export interface Arrival {
  context: Context;
  ids: NewIds;
  /** The caller's name in the ledger that the rows come from. */
  self: string;
  spaceFor(old: unknown): string;
}

/** Only the caller's own acts come under a name of this ledger. For all others it has only the caller's word. */
const via = ({ context }: Arrival, name: string): string => {
  const suffix = ` (via ${clip(context.caller.name, LIMITS.nameLength / 2)})`;
  return clip(name, LIMITS.nameLength - suffix.length) + suffix;
};

export const newName = (arrival: Arrival, name: string): string =>
  name === arrival.self ? arrival.context.caller.name : via(arrival, name);

function newActor(arrival: Arrival, key: ActorKey): ActorKey {
  return isPersonKey(key) ? `person:${newName(arrival, actorName(key))}` : `agent:${via(arrival, actorName(key))}`;
}

const PROSE_COLUMNS = ["title", "description", "reason", "note", "journal", "lost_because", "answer", "proposal"];

/** Under these members of a JSON column, strings are a deliverable's values or describe files, and stay as they are. */
const VERBATIM = new Set(
  `values fieldRevisions artifact projections expected when scope lastRow pick quoted field code baseline place pins
  inputs stamps tests environment coverage changes command path removed added branch lines`.split(/\s+/),
);

/** Members that hold a name, or in a task's work an actor's key. */
const NAMES = ["by", "author", "approved_by", "taken_from", "mentions", "person"];

/** Members that hold one id. */
const REFS = ["ref", "task", "reply_to", "subject", "with"];

function inJson(arrival: Arrival, table: Table, column: string, value: unknown): unknown {
  const { ids } = arrival;
  const isWork = table === "works" || table === "revisions";
  const rewritten = withStrings(JSON.stringify(value), (text, members) => {
    const path = [...members.filter((member) => !["is", "rows", "splice", "members"].includes(member)), column];
    const [member = ""] = path;
    // An event's `changes` are a task's edited fields.
    if (path.some((name) => VERBATIM.has(name) && !(table === "events" && name === "changes"))) return text;
    if (isWork && ["id", "text", "citation"].includes(member)) return text;
    if (NAMES.includes(member) || (table === "handoffs" && path.join() === "next,body"))
      return /^(person|agent):/.test(text) && isWork
        ? newActor(arrival, text as ActorKey)
        : text.replace(/^(.*?)(, own work)?$/s, (_, name, own = "") => newName(arrival, name) + own);
    if (member === "report" || member === "report_id") return newReport(ids, text);
    const isRef = REFS.includes(member) || (member === "id" && path[1] === "run") || member === "note";
    return isRef && tryRef(text) ? ids.inField(text) : ids.inProse(text);
  });
  return JSON.parse(rewritten);
}

/** Reads take a report by its number alone, and check no access. */
export const newReport = (ids: NewIds, text: string): string => ids.inField(reportRef(parseRef(text).id ?? 0));

function newValue(arrival: Arrival, table: Table, { name, kind }: Column, value: unknown): unknown {
  const { context, ids } = arrival;
  if (value === null) return null;
  if (name === "id") return ids.idOf(table, value);
  if (isTable(kind)) return ids.idOf(kind, value) ?? null;
  if (kind === "actor") return newActor(arrival, value as ActorKey);
  // An assignment is a request, which anyone may make of anyone.
  if (kind === "name") return name === "assignee" && value !== arrival.self ? value : newName(arrival, value as string);
  if (kind === "json") return inJson(arrival, table, name, value);
  if (name === "space") return arrival.spaceFor(value);
  if (name === "audience") return (value as string).startsWith(groupAudience("")) ? value : actorKey(context.caller);
  return PROSE_COLUMNS.includes(name) ? ids.inProse(value as string) : value;
}

export function rewritten(arrival: Arrival, { table, row }: PackedRow): PackedRow["row"] {
  const columns = columnsOf(table).map((column) => [
    column.name,
    newValue(arrival, table, column, row[column.name] ?? null),
  ]);
  const result = Object.fromEntries(columns);
  if ("audience" in result && !(result.level >= 0 && mayRead(arrival.context.reader, result)))
    throw notAllowed("Some of it has a restriction that you do not meet here.", "Run the command again.");
  return result;
}
