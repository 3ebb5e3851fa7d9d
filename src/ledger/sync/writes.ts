// The writes that the ledger hands out, and what it makes of their outcomes.

import * as z from "zod/mini";
import { MINUTE } from "../../core/input/duration.ts";
import { name, taskId } from "../../core/input/input-fields.ts";
import { digestOf } from "../../core/sync/issue-text.ts";
import { withMember } from "../../core/sync/merge.ts";
import { outcomeSchema, type PlannedWrite, runSchema, type SyncRun, type Write } from "../../core/sync/sync.ts";
import { unique } from "../../util/text/text.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { loadTask } from "../tasks/tasks.ts";
import { linkComment, notesOf } from "./comment-links.ts";
import { attach, type Effect, type Link, linkOfTask, requireLease, saveLink } from "./links.ts";

export interface Intent {
  write: Write;
  effect: Effect;
  /** Why GitHub cannot take it, where that is known without asking. */
  obstacle?: string | undefined;
}

export interface HandedOut {
  writes: PlannedWrite[];
  /** What stays in the ledger alone. `is_waiting` is set where a later run will settle it. */
  unsent: { write: Write; why: string; is_waiting: boolean }[];
}

/** A request whose reply was lost may still be on its way for this long. */
const IN_FLIGHT = MINUTE;

/** A second of these would be a duplicate. Any other write can be repeated. */
const slotOf = (effect: Effect) =>
  effect.field === "comment" ? effect.key : effect.field === "issue" || effect.field === "status" ? effect.field : null;

const isNew = (write: Write) => write.kind === "create" || ("comment" in write && write.comment === null);

/** Notes in the link what is about to be sent. The caller saves it. */
export function handOut({ now }: Context, { account, may_send }: SyncRun, link: Link, intents: Intent[]): HandedOut {
  const out: HandedOut = { writes: [], unsent: [] };
  const [earlier, refused] = [link.sending, link.refused];
  link.refused = [];
  // What was sent a moment ago may yet arrive. So may an issue that no listing shows so far.
  link.sending = earlier.filter(({ at, effect }) => at > now - IN_FLIGHT || effect.field === "issue");
  for (const { write, effect, obstacle } of intents) {
    const id = digestOf(JSON.stringify(write));
    const refusals = refused.filter((one) => one.id === id);
    link.refused.push(...refusals);
    const why = obstacle ?? refusals.find((one) => one.account === account)?.why;
    const isInFlight = earlier.some((one) => one.at > now - IN_FLIGHT && slotOf(one.effect) === slotOf(effect));
    if (why) out.unsent.push({ write, why, is_waiting: false });
    else if (!may_send) out.unsent.push({ write, why: "Sync again to see it, and approve it.", is_waiting: true });
    else if (isNew(write) && isInFlight)
      out.unsent.push({ write, why: "It may be on its way already. Sync again in a minute.", is_waiting: true });
    else {
      link.sending = [...link.sending.filter((one) => one.id !== id), { id, at: now, effect }];
      out.writes.push({ ...write, id });
    }
  }
  if (out.writes.length > 0 && account) link.accounts = unique([...link.accounts, account]);
  return out;
}

/** Takes the effect of a write on a field as agreed. */
export function agreeOn({ agreed }: Link, effect: Effect): void {
  if (effect.field === "issue") Object.assign(agreed, { title: effect.title, text: effect.text });
  else if ("member" in effect) agreed[effect.field] = withMember(agreed[effect.field], effect.member, effect.is_added);
  else if ("here" in effect && effect.field !== "comment")
    agreed[effect.field] = { here: effect.here, there: effect.there };
}

export const recordWrite = defineOperation({
  summary: "Say what came of writes to GitHub",
  effect: "write",
  input: () => z.strictObject({ run: runSchema(), task: taskId(), writes: z.array(name()), outcome: outcomeSchema() }),
  async handler(context, { run, task: ref, writes, outcome }) {
    await requireLease(context, run);
    const task = await loadTask(context, ref);
    const link = await linkOfTask(context, task.id);
    if (!link) return {};
    const { result, why = "GitHub refused it.", made, updated_at = 0 } = outcome;
    const settled = link.sending.filter(({ id }) => writes.includes(id));
    // The rest of a batch is yet to be sent, so its time in flight starts anew.
    const isOfBatch = ({ at }: { at: number }) => settled.some((one) => one.at === at);
    link.sending = link.sending
      .filter((one) => !settled.includes(one))
      .map((one) => (isOfBatch(one) ? { ...one, at: context.now } : one));
    link.updated_at = Math.max(link.updated_at, updated_at);
    for (const { id, effect } of settled) {
      if (result === "refused") link.refused.push({ id, account: run.account, why });
      if (result !== "done") continue;
      agreeOn(link, effect);
      // An earlier write to the same field can no longer tell anything.
      if (!("member" in effect) && effect.field !== "comment")
        link.sending = link.sending.filter((one) => one.effect.field !== effect.field);
      if (made === undefined) continue;
      if (effect.field === "issue") await attach(context, run, link, made);
      if (effect.field === "status") link.status = { comment: made, part: effect.part };
      if (effect.field !== "comment") continue;
      const note = (await notesOf(context, task)).find(({ key }) => key === effect.key);
      if (note) await linkComment(context, note.entry.id, made, effect);
    }
    await saveLink(context, link);
    return {};
  },
});
