// The one comment that shows claims and handoffs. Each ledger that syncs the issue keeps its own part of it.

import { bodyFor, digestOf, keyIn, marker, oneLine, STATUS_MARKER } from "../../core/sync/issue-text.ts";
import type { Issue, IssueComment } from "../../core/sync/sync.ts";
import { isHandedOff } from "../../core/task/task.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { clip } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { judge } from "../proof/judge.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import type { Task } from "../tasks/tasks.ts";
import { isGitHubUser, type Link } from "./links.ts";
import type { Intent } from "./writes.ts";

/** Short enough for the parts of many ledgers to fit in one comment. */
const SAID_LENGTH = 2000;

export const isStatusComment = (link: Link, { id, body, has_say, author }: IssueComment): boolean =>
  id === link.status?.comment || (body.startsWith(STATUS_MARKER) && (has_say || link.accounts.includes(author)));

const quote = (text: string) => clip(text, SAID_LENGTH).replace(/^/gm, "> ");

/** A reason can quote a run, and the name of a review or an output can be that of a restricted document. */
const standing = ({ kind, name, state }: Requirement) =>
  `${["check", "work", "criterion"].includes(kind) ? name : kind} ${state}`;

/** Only what every reader of the task may read goes here. It is empty while nobody here has worked on the task. */
async function statusOf(context: Context, task: Task): Promise<string> {
  const lines = [];
  if (task.holders.length > 0) lines.push(`Claimed by ${task.holders.map(({ name }) => oneLine(name)).join(", ")}.`);
  if (task.reason && (task.status === "blocked" || task.status === "failed"))
    lines.push(task.status === "blocked" ? "Blocked:" : "Given up as failed:", quote(task.reason));
  const handoff = await latestHandoff(context, task);
  if (!handoff || isGitHubUser(handoff.by)) return lines.join("\n\n");
  const who = `Handed off by ${oneLine(handoff.by)} on ${handoff.at.slice(0, 10)}`;
  if (!isHandedOff(task.status)) return [...lines, `${who}, and opened again since.`].join("\n\n");
  const { waiver, review } = handoff;
  const { requirements } = await judge(context, task, undefined);
  return [
    `${who}: **${task.verdict}**${task.status === "review" ? ", and waits for review" : ""}.`,
    quote(handoff.what),
    requirements.length > 0 && `Requirements: ${clip(requirements.map(standing).join(", "), SAID_LENGTH)}.`,
    waiver && `Proof was waived by ${oneLine(waiver.by)}.`,
    review?.decision === "approved" && `Approved by ${oneLine(review.by)}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function partsOf({ body }: IssueComment): string[] {
  const parts = body.replace(/\r\n?/g, "\n").split(/^(?=<!-- vouch:part )/m);
  return parts.filter((part) => keyIn(part, "part")).map((part) => part.trim());
}

export async function mergeStatus(context: Context, task: Task, link: Link, issue: Issue): Promise<Intent[]> {
  const [first, ...others] = issue.comments.filter((comment) => isStatusComment(link, comment));
  const isOwn = (part: string) => keyIn(part, "part") === link.key;
  const parts = first ? partsOf(first) : [];
  const status = (await statusOf(context, task)) || ((link.status || parts.some(isOwn)) && "Nobody holds it now.");
  if (!status) return [];
  const own = `${marker("part", link.key)}\n${bodyFor(`**Vouch, ${task.ref}.** ${status}`, undefined)}`;
  const part = digestOf(own);
  if (first && parts.some((one) => digestOf(one) === part)) {
    link.status = { comment: first.id, part };
    link.sending = link.sending.filter(({ effect }) => effect.field !== "status");
    // Two ledgers have posted at the same moment. The later one has moved its part, and takes its comment back.
    return others
      .filter((other) => partsOf(other).length === 1 && partsOf(other).every(isOwn))
      .map(({ id }) => ({ write: { kind: "extra_status", comment: id }, effect: { field: "none" } }));
  }
  // A comment that somebody deleted comes back only when there is news.
  if (!first && link.status?.part === part) return [];
  const all = parts.some(isOwn) ? parts.map((one) => (isOwn(one) ? own : one)) : [...parts, own];
  const write = { kind: "status", comment: first?.id ?? null, text: [STATUS_MARKER, ...all].join("\n\n") } as const;
  return [{ write, effect: { field: "status", part } }];
}
