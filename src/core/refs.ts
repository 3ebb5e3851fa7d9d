import { VouchError } from "./errors.ts";
import { quoted } from "./text.ts";

export type RefKind = "task" | "note" | "run";

export interface Ref {
  kind: RefKind;
  id: number;
}

const REF = /^(?:(note|run):|task:|task:T-|T-?)?(\d{1,9})$/i;

export function parseRef(text: string): Ref {
  const [, kind = "task", id] = REF.exec(text.trim()) ?? [];
  if (id === undefined) {
    throw new VouchError("invalid_input", `${quoted(text)} is not an id.`, "Ids look like T-7, note:42 or run:3.");
  }
  return { kind: kind.toLowerCase() as RefKind, id: Number(id) };
}

export function parseTaskId(text: string): number {
  const { kind, id } = parseRef(text);
  if (kind !== "task") {
    throw new VouchError("invalid_input", `${quoted(text)} is a ${kind}, not a task.`, "Task ids look like T-7.");
  }
  return id;
}

export const taskRef = (id: number): string => `T-${id}`;
export const noteRef = (id: number): string => `note:${id}`;
export const runRef = (id: number): string => `run:${id}`;
