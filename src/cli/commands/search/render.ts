import type { Output } from "../../../app/operations.ts";
import type { EntryLine } from "../../../ledger/posts/posts.ts";
import { joined, plural, someOf } from "../../../util/text/text.ts";
import { columns, moreOf, type Rendering, type Screen, shorten } from "../../output/output.ts";
import { statusLabel } from "../talk/render.ts";

/**
 * Shows a line for each entry, then its match and its reason. Spaces are named if any entry is outside the default one.
 */
export function entryLines<Line extends EntryLine>(
  entries: readonly Line[],
  screen: Screen,
  remark?: (entry: Line) => string | null,
): string[] {
  const { paint } = screen;
  const withSpace = entries.some(({ space }) => space !== "main");
  const rows = columns(
    entries.map((entry) => {
      const about = [
        entry.task && `on ${entry.task}`,
        withSpace && entry.space && `in ${entry.space}`,
        entry.by,
        entry.date ?? entry.at.slice(0, 10),
        remark?.(entry),
      ];
      return [
        entry.id,
        entry.kind,
        joined([
          shorten(entry.text, 200, screen),
          statusLabel(entry, screen),
          paint("dim", `(${joined(about, ", ")})`),
        ]),
      ];
    }),
    (cell, column) => (column === 0 ? paint("bold", cell) : cell),
  );
  return entries.flatMap(({ match, why }, index) => [
    rows[index] ?? "",
    ...(match ? [`    ${match.line === null ? "" : `line ${match.line}: `}${match.text}`] : []),
    ...(why ? [`    why: ${why}`] : []),
  ]);
}

export function renderFound(found: Output<"search">, screen: Screen): Rendering {
  if (found.zero) {
    const counts =
      found.zero.length > 1
        ? ["Each alone finds:", ...columns(found.zero.map(({ word, total }) => [`  ${word}`, String(total)]))]
        : [];
    const culprit = found.zero.length > 1 && found.zero.find(({ total }) => total === 0);
    return {
      lines: ["No hits.", ...counts],
      next: culprit ? `search again without ${culprit.word}` : "try fewer words, or a word's start with *",
    };
  }
  const more = moreOf(found);
  switch (found.output) {
    case "ids":
      return { lines: found.items, more };
    case "count":
      return {
        lines: [
          plural(found.total, "hit"),
          ...columns(found.items.map(({ key, count }) => [`  ${key ?? "(none)"}`, String(count)])),
        ],
        more: found.more ? `More: ${found.more}` : undefined,
      };
    case "threads":
      return {
        lines: entryLines(found.items, screen, ({ hits, latest }) => `${plural(hits, "hit")}, last ${latest}`),
        more,
        next: `vouch show ${found.items[0]?.id}`,
      };
    case "hits":
      return {
        lines: entryLines(found.items, screen),
        more,
        next: found.items[0] && `vouch show ${found.items[0].id}`,
      };
  }
}

export function renderImpact(impact: Output<"impact">, screen: Screen): Rendering {
  const { id, status } = impact.source;
  const source = status === "current" ? id : `${id} (${status})`;
  if (impact.total === 0) return { lines: [`Nothing rests on ${source}.`] };
  return {
    lines: [
      `Resting on ${source}:`,
      ...entryLines(impact.items, screen, ({ via, uses }) =>
        joined(
          [
            via && `through ${via}`,
            someOf(
              uses.map(({ id, kind }) => (kind === "plan" ? "its plan" : `${kind} ${id}`)),
              uses.length,
              5,
            ),
          ],
          ", ",
        ),
      ),
    ],
    more: moreOf(impact),
    next: impact.items[0] && `vouch show ${impact.items[0].id}`,
  };
}
