import type { CallEntry, JournalEntry } from "./activity.ts";

/** A tool call that may have changed files. */
export interface ChangingCall {
  from: number;
  to: number;
  /** The digests of what its files held before it. */
  before: NonNullable<CallEntry["files"]>;
  /** The files that it is known to have written. Null where only the time of a write can tell. */
  wrote: string[] | null;
  moves?: CallEntry["moves"];
}

/** The time of the journal's last entry of this sort in a place, or 0. */
export const lastMark = (journal: readonly JournalEntry[], mark: "told" | "proven", here: string): number =>
  journal.findLast(({ event, place }) => event === mark && place === here)?.at ?? 0;

/** Lists the calls that began in a place at `since` or later, and may have changed its files. */
export function changingCalls(journal: readonly JournalEntry[], place: string, since: number): ChangingCall[] {
  const calls: ChangingCall[] = [];
  const open = new Map<string, ChangingCall>();
  for (const [index, entry] of journal.entries()) {
    if (!("kind" in entry) || entry.place !== place || entry.outcome === "denied") continue;
    if (entry.kind !== "edit" && entry.kind !== "change") continue;
    const { at, id, files, moves, ms = 0 } = entry;
    // A call that never reports back is taken to last until the agent's next step.
    const call = (entry.event === "after" && open.get(id)) || {
      from: at - ms,
      to: journal[index + 1]?.at ?? Number.POSITIVE_INFINITY,
      before: files ?? {},
      wrote: moves ? [] : null,
      moves,
    };
    if (call !== open.get(id)) calls.push(call);
    if (entry.event === "before") open.set(id, call);
    else {
      open.delete(id);
      call.to = at;
      if (files) call.wrote = entry.outcome === "failed" ? [] : Object.keys(files);
    }
  }
  return calls.filter(({ from }) => from >= since);
}
