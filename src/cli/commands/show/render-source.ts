import type { EntryView } from "../../../ledger/posts/entry-view.ts";
import type { Feed } from "../../../ledger/posts/feed.ts";
import type { Lines, ShownSource } from "../../../ledger/read/read-source.ts";
import type { ReportView } from "../../../ledger/reports/reports.ts";
import { indented } from "../../../util/text/escape.ts";
import { joined, plural, shellWord } from "../../../util/text/text.ts";
import { trailText } from "../../../wording/trail-text.ts";
import { readersOf } from "../../../wording/wording.ts";
import { facts, localTime, moreOf, type Rendering, type Screen, section, shorten } from "../../output/output.ts";
import { cardLines, postHeading, postLines } from "../talk/render.ts";

const BODY_LENGTH = 3000;
const THREAD_LENGTH = 1500;
const LINE_LENGTH = 2000;

const isOver = (text: string, length: number, screen: Screen) => shorten(text, length, screen) !== text;

const hasLongLine = ({ body }: Lines, screen: Screen) =>
  indented(body, "").some((line) => isOver(line, LINE_LENGTH, screen));

export function renderSource(source: ShownSource, screen: Screen): Rendering {
  const more = source.more ? `More: ${source.more}` : undefined;
  if (source.type === "file") {
    const heading = `${screen.paint("bold", source.id)}  ${screen.paint("dim", `version ${source.version.slice(0, 12)}`)}`;
    const cut = hasLongLine(source, screen) ? `All of it: vouch show ${shellWord(source.id)} --full` : undefined;
    return {
      lines: [heading, ...numbered(source, screen)],
      more: more ?? cut,
      next: `vouch impact ${shellWord(source.id)}`,
    };
  }
  const isFile = source.type === "asset";
  const others = source.thread.filter(({ id }) => id !== source.id);
  const each = Math.max(100, Math.floor(THREAD_LENGTH / Math.max(1, others.length)));
  const thread = others.flatMap((post) => postLines(post, each, screen).map((line) => `  ${line}`));
  const isCut =
    (isFile ? hasLongLine(source, screen) : isOver(source.body, BODY_LENGTH, screen)) ||
    others.some(({ body }) => isOver(body, each, screen));
  const lines = [
    postHeading(source, screen),
    ...(isFile ? [] : indented(shorten(source.body, BODY_LENGTH, screen))),
    ...cardLines(source, screen),
    ...factLines(source, screen),
    ...(isFile ? numbered(source, screen) : section(`Thread (${source.thread_total})`, thread, screen)),
  ];
  const rest = source.thread_total > source.thread.length ? `The whole thread: vouch feed ${source.id}` : undefined;
  return {
    lines,
    more: more ?? (joined([isCut && `All of it: vouch show ${source.id} --full`, rest], ". ") || undefined),
    next: nextFor(source),
  };
}

function nextFor({ id, type, kind, task, replaced_by, card }: EntryView & { type: string }): string {
  if (replaced_by) return `vouch show ${replaced_by}`;
  if (card && "asset" in card) return `vouch show ${card.asset}`;
  if (card && !card.closed) return kind === "poll" ? `vouch poll vote ${id} OPTION` : `vouch event rsvp ${id} yes`;
  return type === "msg" ? `vouch say "…" --reply ${id}` : task ? `vouch show ${task}` : `vouch impact ${id}`;
}

function factLines(entry: EntryView, screen: Screen): string[] {
  const { version, versions, handled, retired } = entry;
  const shown = versions.find((known) => known.version === version);
  return facts(
    [
      ["path", entry.path],
      [
        "version",
        versions.length > 1 && shown && `${version} of ${versions.length}, by ${shown.by}, ${localTime(shown.at)}`,
      ],
      ["replaces", entry.replaces],
      ["attached", entry.kind !== "doc" && entry.attachments.join(", ")],
      ...entry.disputes.map(({ by, reason }): [string, string] => [
        "disputed",
        `by ${by}: ${shorten(reason ?? "", 300, screen)}`,
      ]),
      ["retired", retired && `by ${retired.by}: ${retired.reason}`],
      ["handled", handled && `by ${handled.by}${handled.reason ? `, in ${handled.reason}` : ""}`],
      ["pinned", entry.pinned && "yes"],
      ["space", entry.space !== "main" && entry.space],
      ["readers", readersOf(entry)],
      ...entry.reports
        .slice(screen.full ? 0 : -5)
        .map(({ id, by, trail }): [string, string] => [id, `${by}: ${shorten(trailText(trail), 400, screen)}`]),
    ],
    screen,
  );
}

function numbered({ body, lines, bytes }: Lines, screen: Screen): string[] {
  if (!lines) return [`  Not text in UTF-8 or UTF-16: ${plural(bytes, "byte")}.`];
  const width = String(lines.to).length;
  const shown = indented(body, "").slice(0, lines.to - lines.from + 1);
  return shown.map((line, index) =>
    `${screen.paint("dim", String(lines.from + index).padStart(width))}  ${shorten(line, LINE_LENGTH, screen)}`.trimEnd(),
  );
}

export function renderFeed(feed: Feed, screen: Screen): Rendering {
  if (feed.total === 0) return { lines: [`Nothing is new in ${feed.space}.`], next: "vouch catch-up" };
  const isCut = feed.items.some(({ body }) => isOver(body, BODY_LENGTH, screen));
  return {
    lines: feed.items.flatMap((post) => postLines(post, BODY_LENGTH, screen)),
    more: joined([isCut && "A post that is cut opens with: vouch show ID --full", moreOf(feed)], ". ") || undefined,
    next: feed.id?.startsWith("msg:") ? `vouch say "…" --reply ${feed.id}` : "vouch catch-up",
  };
}

export function renderReport({ id, by, at, about, trail, revised_by }: ReportView, screen: Screen): Rendering {
  const heading = joined([about.length > 0 && `on ${about.join(", ")}`, `by ${by}`, localTime(at)], ", ");
  return {
    lines: [
      joined([
        screen.paint("bold", id),
        screen.paint("dim", heading),
        revised_by && screen.paint("yellow", `corrected by ${revised_by}`),
      ]),
      ...indented(shorten(trailText(trail), BODY_LENGTH, screen)),
    ],
    more: isOver(trailText(trail), BODY_LENGTH, screen) ? `All of it: vouch show ${id} --full` : undefined,
    next: (revised_by ?? about[0]) && `vouch show ${revised_by ?? about[0]}`,
  };
}
