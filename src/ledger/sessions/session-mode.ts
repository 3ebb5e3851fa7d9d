import type { Request } from "../../core/activity/prompt-intent.ts";
import { VouchError } from "../../core/errors/errors.ts";
import type { SessionMode } from "../../core/task/contract.ts";
import { plural } from "../../util/text/text.ts";
import { isPerson } from "../access/permissions.ts";
import type { Context } from "../context/context.ts";
import { saveSession } from "./sessions.ts";

// An agent can make its own session read-only. Only its person can make it writable again.

export async function saveSessionMode(context: Context, mode: SessionMode): Promise<void> {
  if (mode !== context.session.mode) await saveSession(context, { stance: mode });
  context.session.mode = mode;
}

/** Sets the session's mode by what its person has asked for. */
export async function followRequest(context: Context, request: Request): Promise<void> {
  const [before, after] = [context.session.mode, modeAfterRequest(context.session.mode, request)];
  await saveSessionMode(context, after);
  if (before === "read-only" && after !== before)
    context.tell("INSPECTION_ENDED", "The read-only inspection has ended, since this prompt asks to change files.");
}

function modeAfterRequest(mode: SessionMode, request: Request): SessionMode {
  if (request === "read-only") return "read-only";
  if (request === "change") return "execute";
  if (request === "continue" || mode === "read-only") return mode;
  return request === "question" ? "inspect" : "execute";
}

/** The mode that a contract asks for. */
export async function chooseMode(context: Context, mode: "execute" | "inspect" | undefined): Promise<void> {
  const isReadOnly = context.session.mode === "read-only";
  if (mode === "inspect" || (mode === undefined && isReadOnly)) return saveSessionMode(context, "read-only");
  if (isPerson(context) && mode === "execute") await releaseAgents(context);
  else if (isReadOnly) {
    const hint =
      "Report what you found. The person ends it by asking for changes, or with: vouch contract --mode execute";
    throw new VouchError("not_allowed", "This session is an inspection, and cannot promote itself.", hint);
  }
  await saveSessionMode(context, "execute");
}

/** Makes the read-only sessions in this worktree writable, for a person whose prompts no hook reports. */
async function releaseAgents(context: Context): Promise<void> {
  const { db, caller } = context;
  const released = await db
    .updateTable("sessions")
    .set({ stance: "execute" })
    .where("stance", "=", "read-only")
    .where("person", "=", caller.name)
    .where("machine", "=", caller.machine)
    .where("worktree", "=", caller.worktree)
    .where("id", "!=", context.session.id)
    .returning("id")
    .execute();
  if (released.length > 0)
    context.tell("INSPECTION_ENDED", `${plural(released.length, "session")} here may change files again.`);
}
