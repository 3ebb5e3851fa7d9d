import type { Output } from "../../../app/operations.ts";
import { describeWait, isHandedOff } from "../../../core/task/task.ts";
import type { TaskSummary } from "../../../ledger/task-views/task-view.ts";
import { joined } from "../../../util/text/text.ts";
import { columns, moreOf, paintVerdict, type Rendering, type Screen, shorten } from "../../output/output.ts";

type TaskPage = Output<"list_tasks">;

export function taskRows(items: readonly TaskSummary[], screen: Screen, withStatus = true): string[] {
  const cells = items.map((task) => {
    const facts = [
      task.holder ? `held by ${task.holder}` : task.assignee && !isHandedOff(task.status) && `for ${task.assignee}`,
      describeWait(task) && `waits on ${describeWait(task)}`,
      ...task.labels.map((label) => `#${label}`),
    ];
    // Only a handoff's verdict is known to be current without measuring a checkout.
    const verdict = isHandedOff(task.status) && paintVerdict(task.verdict, screen);
    const about = joined([shorten(task.title, 100, screen), verdict, screen.paint("dim", joined(facts))]);
    return [task.id, `P${task.priority}`, withStatus ? task.status : "", about];
  });
  return columns(cells, (cell, column) => (column === 0 ? screen.paint("bold", cell) : cell));
}

export function renderList(page: TaskPage, screen: Screen): Rendering {
  if (page.total === 0) return { lines: ["No tasks match."], next: 'vouch add "TITLE", or vouch list --all' };
  return {
    lines: taskRows(page.items, screen),
    more: moreOf(page),
    next: page.items[0] && `vouch show ${page.items[0].id}`,
  };
}

export function renderReady(page: TaskPage, screen: Screen): Rendering {
  if (page.total === 0) return { lines: ["No task is ready."], next: "vouch list" };
  return {
    lines: taskRows(page.items, screen, false),
    more: moreOf(page),
    next: page.items[0] && `vouch start ${page.items[0].id}`,
  };
}
