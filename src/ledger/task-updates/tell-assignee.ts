import { quoted } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { checkAssignee } from "../notifications/mentions.ts";
import { notify, type Recipient } from "../notifications/notifications.ts";
import { requireMayHold } from "../tasks/policies.ts";
import type { Task } from "../tasks/tasks.ts";

export async function tellAssignee(context: Context, task: Task, assignee: Recipient, event: number): Promise<void> {
  await requireMayHold(context, assignee.name);
  await checkAssignee(context, task, assignee);
  const message = `${context.caller.name} assigned you ${task.ref}, ${quoted(task.title)}. Start, accept or decline it.`;
  await notify(
    context,
    { event, about: task },
    { to: [assignee], code: "ASSIGNED", message, closer: `vouch accept ${task.ref}` },
  );
}
