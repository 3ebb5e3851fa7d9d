import type { Request } from "../../core/activity/prompt-intent.ts";
import { VouchError } from "../../core/errors/errors.ts";
import type { Stance } from "../../core/task/contract.ts";
import { plural } from "../../util/text/text.ts";
import { isPerson } from "../access/permissions.ts";
import type { Context } from "../context/context.ts";
import { saveSession } from "./sessions.ts";

// A session can put itself under inspection. Only its person takes it out.

export async function saveStance(context: Context, stance: Stance): Promise<void> {
  if (stance !== context.session.stance) await saveSession(context, { stance });
  context.session.stance = stance;
}

/** Where a session stands once its person has spoken. */
export function stanceAfter(stance: Stance, request: Request): Stance {
  if (request === "read-only") return "read-only";
  if (request === "change") return "execute";
  if (request === "continue" || stance === "read-only") return stance;
  return request === "question" ? "inspect" : "execute";
}

/** The mode that a contract asks for. */
export async function chooseMode(context: Context, mode: "execute" | "inspect" | undefined): Promise<void> {
  const isReadOnly = context.session.stance === "read-only";
  if (mode === "inspect" || (mode === undefined && isReadOnly)) return saveStance(context, "read-only");
  if (isPerson(context) && mode === "execute") await releaseAgents(context);
  else if (isReadOnly) {
    const hint =
      "Report what you found. The person ends it by asking for changes, or with: vouch contract --mode execute";
    throw new VouchError("not_allowed", "This session is an inspection, and cannot promote itself.", hint);
  }
  await saveStance(context, "execute");
}

/** For a person whose words no hook passes on. */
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
