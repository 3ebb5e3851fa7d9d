import * as z from "zod/mini";
import { taskId } from "../../core/input/input-fields.ts";
import { bodyFor, digestOf, fromGitHub, marker, oneLine, titleFor } from "../../core/sync/issue-text.ts";
import { type Issue, runSchema, type Write } from "../../core/sync/sync.ts";
import { defineOperation } from "../context/context.ts";
import { loadTask } from "../tasks/tasks.ts";
import { mergeComments } from "./comments.ts";
import { mergeFields } from "./fields.ts";
import { linkOfTask, mayLeave, newLink, requireLease, saveLink } from "./links.ts";
import { mergeStatus } from "./status-comment.ts";
import { agreeOn, type HandedOut, handOut } from "./writes.ts";

export const BLANK_ISSUE: Omit<Issue, "title" | "body"> = {
  number: 0,
  url: "",
  author: "",
  has_say: true,
  is_by_outsider: false,
  state: "open",
  closed_by: null,
  created_at: 0,
  updated_at: 0,
  labels: [],
  assignees: [],
  parent: null,
  after: null,
  comments: [],
};

/** A new issue has only a title and a text. The rest follows as it does for any other, and a dry run lists it in `later`. */
export const planIssue = defineOperation({
  summary: "Say what issue to make for a task",
  effect: "write",
  input: () => z.strictObject({ run: runSchema(), task: taskId() }),
  isDryRun: ({ run }) => run.is_dry,
  async handler(context, { run, task: ref }): Promise<HandedOut & { later: Write[] }> {
    await requireLease(context, run);
    const task = await loadTask(context, ref);
    const link = (await linkOfTask(context, task.id)) ?? newLink(run, task.id);
    const isDue = link.repository === run.repository && link.number === null && link.paused === null;
    if (!isDue || !mayLeave(task)) return { writes: [], unsent: [], later: [] };
    const [title, text] = [titleFor(task.title), bodyFor(task.description, marker("task", link.key))];
    const pair = (here: string, sent: string) => ({ here: digestOf(here), there: digestOf(fromGitHub(sent)) });
    const effect = {
      field: "issue",
      title: pair(oneLine(task.title), title),
      text: pair(task.description, text),
    } as const;
    const out = handOut(context, run, link, [{ write: { kind: "create", title, text }, effect }]);
    await saveLink(context, link);
    if (!run.is_dry || out.writes.length === 0) return { ...out, later: [] };

    agreeOn(link, effect);
    const issue = { ...BLANK_ISSUE, title, body: text };
    const intents = [
      ...(await mergeFields({ context, run, task, link, issue })).intents,
      ...(await mergeComments(context, task, link, issue)).intents,
      ...(await mergeStatus(context, task, link, issue)),
    ];
    return { ...out, later: intents.filter(({ obstacle }) => !obstacle).map(({ write }) => write) };
  },
});
