import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { isoTime } from "../../core/input/duration.ts";
import { name, optional, reference } from "../../core/input/input-fields.ts";
import { type EntryType, parseRef, type Ref, runRef } from "../../core/input/refs.ts";
import { type ActorKey, actorKey, actorName } from "../../core/operation/caller.ts";
import { CLASSIFICATIONS } from "../../core/task/entry-kinds.ts";
import { isOwner, requirePerson } from "../access/permissions.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { loadEntry } from "../entries/entries.ts";
import { recordEvent } from "../events/events.ts";
import { loadRun } from "../evidence/runs.ts";
import { tellOfCopyOnGitHub } from "./copies-on-github.ts";
import { eraseActor } from "./erase-actor.ts";
import { eraseDerivedText, eraseWritten } from "./erase-entry.ts";
import { eraseRun } from "./erase-run.ts";
import { eraseTask } from "./erase-task.ts";
import { Rewriter } from "./rewriter.ts";

const ERASABLE = ["note", "msg", "chronicle", "asset", "task"] as const satisfies EntryType[];

export interface Erasure {
  /** The id, or the actor's pseudonym. */
  erased: string;
  of: (typeof ERASABLE)[number] | "run" | "file" | "actor";
  /** When it was first written. It is null for a file or an actor. */
  written_at: string | null;
  dry_run: boolean;
  /** How many rows were rewritten or removed, by table. */
  rows: Record<string, number>;
}

type Subject = Pick<Erasure, "erased" | "of" | "written_at">;

export const erase = defineOperation({
  summary: "Remove a text, a run's log, a kept file or an actor's name for good",
  effect: "write",
  scrubs: true,
  input: () =>
    z.strictObject({
      id: optional(
        reference(),
        "The note, message, chronicle entry, asset, task or run (its author, if a person, or the owner), or file:PATH",
      ),
      actor: optional(name(), "The person or agent to make anonymous (owner only)"),
      dry_run: optional(z.boolean(), "Say what it would change, and change nothing"),
    }),
  isDryRun: ({ dry_run }) => dry_run === true,
  async handler(context, { id, actor, dry_run = false }): Promise<Erasure> {
    requirePerson(context, "erase");
    const rewriter = new Rewriter(context.db);
    const done = (subject: Subject) => ({ ...subject, dry_run, rows: rewriter.counts });
    if (id !== undefined && actor === undefined) return done(await eraseById(context, rewriter, id));
    if (actor !== undefined && id === undefined)
      return done({ erased: await eraseActor(context, rewriter, actor), of: "actor", written_at: null });
    throw new VouchError(
      "invalid_input",
      "Name either an id or an actor.",
      "For example: vouch erase note:42, or vouch erase --actor NAME",
    );
  },
});

async function eraseById(given: Context, rewriter: Rewriter, typed: string): Promise<Subject> {
  // Here a bare number is a note's, and never a task's.
  const id = /^\d+$/.test(typed) ? `note:${typed}` : typed;
  const ref = parseRef(id);
  const context = isOwner(given) ? await withAccessTo(given, ref) : given;
  if (ref.type === "run") {
    const [run, erased] = [await loadRun(context, ref.id), runRef(ref.id)];
    requireMayErase(context, erased, run.actor);
    await eraseRun(context, rewriter, run);
    await recordEvent(context, run.task_id, { type: "erased", subject: erased });
    return { erased, of: "run", written_at: isoTime(run.started_at) };
  }
  const entry = await loadEntry(context, id, ERASABLE);
  requireMayErase(context, entry.ref, entry.author);
  await tellOfCopyOnGitHub(context, entry);
  await eraseDerivedText(rewriter, entry);
  await (entry.type === "task" ? eraseTask : eraseWritten)(context, rewriter, entry);
  await recordEvent(context, entry.type === "task" ? entry.number : entry, { type: "erased", subject: entry.ref });
  return { erased: entry.ref, of: entry.type as Erasure["of"], written_at: isoTime(entry.at) };
}

function requireMayErase(context: Context, ref: string, author: ActorKey): void {
  if (isOwner(context) || author === actorKey(context.caller)) return;
  const message = `Only the ledger's owner may erase ${ref}, which ${actorName(author)} wrote.`;
  throw new VouchError("not_allowed", message, `Ask ${context.settings.owner}.`);
}

/** The owner must be able to erase even an agent's private note. The reply shows nothing of it. */
async function withAccessTo(context: Context, { type, id = 0 }: Ref): Promise<Context> {
  const { db } = context;
  const restrictions =
    type === "run"
      ? db.selectFrom("runs").innerJoin("tasks", "tasks.id", "task_id").select("audience").where("runs.id", "=", id)
      : db
          .selectFrom("entries")
          .leftJoin("tasks", "tasks.id", "entries.task_id")
          .select(["entries.audience as own", "tasks.audience as of_task"])
          .where("type", "=", type as EntryType)
          .where("number", "=", id);
  const audiences = [
    ...context.reader.audiences,
    ...(await restrictions.execute()).flatMap(Object.values).filter(Boolean),
  ];
  return { ...context, reader: { ...context.reader, audiences, clearance: CLASSIFICATIONS.length - 1 } };
}
