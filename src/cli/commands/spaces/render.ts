import type { Output } from "../../../app/operations.ts";
import type { EntryLine } from "../../../ledger/posts/posts.ts";
import type { Membership } from "../../../ledger/spaces/spaces.ts";
import { clip, joined, plural } from "../../../util/text/text.ts";
import { columns, moreOf, paintVerdict, type Rendering, type Screen, section } from "../../output/output.ts";
import { entryLines } from "../search/render.ts";
import { summaryLines } from "../show/render-board.ts";
import { taskRows } from "../tasks/render-lists.ts";
import { recapLines, recapTitle } from "./render-recap.ts";

export function renderSpaces(page: Output<"list_spaces">): Rendering {
  const rows = page.items.map(({ space, current, joined, open_tasks, about }) => [
    space,
    joined ? (current ? "current" : "joined") : "",
    `${open_tasks} open`,
    clip(about, 200),
  ]);
  return { lines: columns(rows), more: moreOf(page), next: "vouch space join NAME" };
}

export function renderMembership(said: string) {
  return ({ space, session, spaces, current }: Membership): Rendering => {
    if (spaces.length === 0) return { lines: [`${said} ${space}. ${session} is retired.`] };
    const isIn = spaces.includes(space);
    const reach = isIn && current !== space && `Reach it with --space ${space}.`;
    return {
      lines: [joined([`${said} ${space}, as ${session}.`, `You work in ${current}.`, reach], " ")],
      next: isIn ? `vouch space context ${space}` : "vouch catch-up",
    };
  };
}

export function renderSpaceContext(space: Output<"get_space_context">, screen: Screen): Rendering {
  const indent = (lines: string[]) => lines.map((line) => `  ${line}`);
  const entries = (title: string, lines: EntryLine[], length: number) =>
    section(
      title,
      indent(
        entryLines(
          lines.map((line) => ({
            ...line,
            space: "main",
            text: clip(line.text, length),
            why: line.why && clip(line.why, 80),
          })),
          screen,
        ),
      ),
      screen,
    );
  const handoffs = space.handoffs.map(
    ({ task, by, verdict, what }) => `  ${task}  ${paintVerdict(verdict, screen)}  ${by}: ${clip(what, 120)}`,
  );
  return {
    lines: [
      joined([screen.paint("bold", space.space), clip(space.about, 200)]),
      ...summaryLines(space.summary, space.people, screen),
      "",
      `For you: ${plural(space.waiting, "item")} waiting, ${space.unread} unread.`,
      ...section("Your tasks", indent(taskRows(space.tasks, screen)), screen),
      ...entries("Where you left off", space.left_off, 120),
      ...entries(`What holds (${space.context_total})`, space.context, 160),
      ...section("Last handoffs", handoffs, screen),
      ...entries("Open polls and events", space.cards, 80),
      ...entries("Pinned", space.pins, 60),
      ...(space.recap ? section(recapTitle(space.recap), recapLines(space.recap, 150, screen), screen) : []),
    ],
    more:
      space.context_total > space.context.length ? "All decisions: vouch search kind:decision -is:replaced" : undefined,
    next: space.waiting > 0 ? "vouch catch-up" : space.unread > 0 ? `vouch feed --space ${space.space}` : "vouch ready",
  };
}
