import type { ImportFormat, OtherField } from "../../core/import/import-formats.ts";
import { taskRef } from "../../core/input/refs.ts";
import { actorKey } from "../../core/operation/caller.ts";
import type { ContractOperation } from "../../core/task/contract.ts";
import type { QueueCode } from "../../core/verdict/queue-codes.ts";
import type { RunOutcome } from "../../core/verdict/run-evidence.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";
import { insert, type Row } from "../../store/store.ts";
import { requireWithinLabel } from "../access/label.ts";
import { isReadOnlySomewhere, requireWritable } from "../access/write-access.ts";
import type { Context } from "../context/context.ts";

export interface FieldChange {
  field: string;
  from: unknown;
  to: unknown;
}

/** What a write did. A task's events are its story. */
export type LedgerEvent =
  | { type: "created" | "archived" | "unarchived" }
  | { type: "imported"; source: ImportFormat; old_id: string | null; old_status: string | null; fields?: OtherField[] }
  | { type: "replanned"; change: "changed" | "gone" | "ticked" | "unticked" }
  | { type: "linked"; issue: string }
  | { type: "conflicted"; field: string; value: string }
  | { type: "resolved"; fields: string[]; kept: "here" | "github" }
  | { type: "reopened" }
  | { type: "brought"; old_id: string }
  | { type: "edited"; changes: FieldChange[] }
  | { type: "started"; reason: string | null; taken_from: string[] }
  | { type: "adopted"; from_session: string | null }
  | { type: "detached" }
  | { type: "moved"; from: string | null; to: string | null }
  | {
      type: "accepted" | "released" | "declined" | "blocked" | "failed" | "cancelled" | "rejected";
      reason: string | null;
    }
  | { type: "noted"; note: string; mentions: string[]; reply_to: string | null }
  | { type: "worked"; revision: number; act: string }
  | { type: "wrote"; ref: string }
  | { type: "revised"; ref: string; version: number }
  | { type: "marked" | "unmarked"; ref: string; mark: Row<"marks">["mark"]; reason: string | null }
  | { type: "answered"; ref: string; person: string; answer: string | null; is_proposal: boolean }
  | { type: "reported"; ref: string | null; report: string }
  | { type: "space_created" | "joined" | "left"; space: string }
  | { type: "bound"; operation: ContractOperation; checks: string[]; targets: string[] }
  | { type: "watched"; check: string; paths: string[]; expected: "present" | "absent" }
  | { type: "reminded" | "judged"; verdict: Verdict }
  | { type: "run_began"; run: string; check: string }
  | { type: "ran"; run: string; check: string; outcome: RunOutcome }
  | { type: "handed_off"; handoff: number; verdict: Verdict; waived: string | null }
  | { type: "approved"; requirements: string[]; own_work: boolean; message: string | null }
  | { type: "dismissed"; reasons: QueueCode[] }
  | { type: "approved_change"; subject: string; concerns: string[]; message: string | null }
  | { type: "rechecked"; outcome: string; reason: string | null; clean: boolean; verdict: Verdict }
  | { type: "not_witnessed"; commit: string; reason: string }
  | { type: "witnessed"; commit: string; passed: boolean }
  | { type: "finished"; verdict: Verdict }
  | { type: "landed"; branch: string; commit: string; by_hand: boolean; waived: string | null }
  | { type: "landing_asked" }
  | { type: "not_landed"; reason: string }
  | { type: "unlanded"; branch: string }
  | { type: "landing_refused"; branch: string; reason: string; run: string | null }
  | { type: "admitted"; past_gate: boolean }
  | { type: "retried" }
  | { type: "erased"; subject: string }
  | { type: "defined"; from: string | null; to: string | null }
  | { type: "verified"; ref: string; definitions: string[]; checks: string[] }
  | { type: "token_created" | "token_revoked"; token: string; name: string }
  | { type: "configured"; key: string; from: unknown; to: unknown };

/** What an event is about: a task by its id, an entry, or nothing. Whoever may not read that may not read the event. */
type EventSubject = number | (Pick<Row<"entries">, "id" | "task_id" | "space" | "level"> & { ref: string }) | null;

export async function recordEvent(context: Context, about: EventSubject, event: LedgerEvent): Promise<number> {
  const { db, caller, now, session } = context;
  if (isReadOnlySomewhere(context)) await requireMayRecord(context, about, event);
  if (session.level > 0 && holdsWords(event)) await requireUnleaked(context, about);
  const { type, ...data } = event;
  const subject = typeof about === "number" ? { task_id: about } : { task_id: about?.task_id, entry_id: about?.id };
  return insert(db, "events", { ...subject, actor: actorKey(caller), type, data: JSON.stringify(data), at: now });
}

const IN_NO_TASK = ["bound", "watched", "run_began", "ran", "reported"];

/** Every change records an event, so checking a token's roles here covers all writes. */
async function requireMayRecord(context: Context, about: EventSubject, event: LedgerEvent): Promise<void> {
  if (about === null) {
    // A run or contract without a task belongs to the caller's space. Changes to the whole ledger have checks of their
    // own.
    if (IN_NO_TASK.includes(event.type)) requireWritable(context, context.session.home);
    return;
  }
  const { space } =
    typeof about === "number"
      ? await context.db.selectFrom("tasks").select("space").where("id", "=", about).executeTakeFirstOrThrow()
      : about;
  requireWritable(context, space);
}

/** Replaces a reason that a labelled session may not show to all the task's readers. */
export const WITHHELD = "Restricted: see the task's notes.";

/** The reasons of these are Vouch's own words. */
const MEASURED = ["rechecked", "landing_refused", "not_landed", "not_witnessed"];

const WITH_WORDS = ["edited", "worked", "wrote", "revised", "reported", "space_created", "bound", "watched"];

/** Whether the event stores the caller's own words where every reader of its subject can see them. */
function holdsWords(event: LedgerEvent): boolean {
  const said = "reason" in event ? event.reason : "message" in event ? event.message : null;
  return WITH_WORDS.includes(event.type) || (said !== null && said !== WITHHELD && !MEASURED.includes(event.type));
}

async function requireUnleaked(context: Context, about: EventSubject): Promise<void> {
  const id = typeof about === "number" ? about : (about?.task_id ?? 0);
  const task = await context.db.selectFrom("tasks").select("level").where("id", "=", id).executeTakeFirst();
  const [level, ref] =
    typeof about === "number" ? [0, taskRef(about)] : [about?.level ?? 0, about?.ref ?? "the ledger"];
  requireWithinLabel(context, Math.max(level, task?.level ?? 0), ref);
}
