import type { SessionView } from "../../../ledger/membership/presence.ts";
import type { Board, BoardSummary } from "../../../ledger/task-views/space-board.ts";
import { joined, plural, someOf } from "../../../util/text/text.ts";
import { columns, facts, localTime, moreOf, type Rendering, type Screen } from "../../output/output.ts";
import { taskRows } from "../tasks/render-lists.ts";

const NAMED = 8;

export function peopleLines(people: readonly SessionView[], { paint }: Screen): string[] {
  return columns(
    people.map(({ id, actor, name, works_for, presence, last_seen, spaces }) => [
      id,
      joined([actor, name && `"${name}"`, works_for && `for ${works_for}`], " "),
      presence,
      paint("dim", joined([`last seen ${localTime(last_seen)}`, spaces.length > 0 && `in ${spaces.join(", ")}`], ", ")),
    ]),
  );
}

export function summaryLines(summary: BoardSummary, people: readonly SessionView[], screen: Screen): string[] {
  const few = (items: string[]) => someOf(items, items.length, screen.full ? items.length : NAMED);
  const counted = (counts: Record<string, number>) => Object.entries(counts).filter(([, count]) => count > 0);
  const owners = counted(summary.open_by_owner).sort(([, a], [, b]) => b - a);
  return facts(
    [
      [
        "tasks",
        joined(
          [
            `${summary.open} open of ${summary.total}`,
            counted(summary.counts)
              .map(([status, count]) => `${count} ${status}`)
              .join(", "),
          ],
          ": ",
        ),
      ],
      [
        "last day",
        summary.done_24h + summary.cancelled_24h > 0 && `${summary.done_24h} done, ${summary.cancelled_24h} cancelled`,
      ],
      [
        "open with",
        joined(
          [
            few(owners.map(([name, count]) => `${name} ${count}`)),
            summary.unassigned > 0 && `nobody ${summary.unassigned}`,
          ],
          "; ",
        ),
      ],
      ["waits on", few(counted(summary.waits_on).map(([id, count]) => `${id} (${plural(count, "task")})`))],
      ["people", few(people.map(({ actor, presence }) => `${actor} (${presence})`))],
    ],
    screen,
  );
}

export function renderBoard(board: Board, screen: Screen): Rendering {
  const rows = taskRows(board.items, screen);
  return {
    lines: [
      screen.paint("bold", board.space),
      ...summaryLines(board.summary, board.people, screen),
      ...(rows.length > 0 ? ["", ...rows] : []),
    ],
    more: moreOf(board),
    next: board.items[0] ? `vouch show ${board.items[0].id}` : 'vouch add "TITLE"',
  };
}
