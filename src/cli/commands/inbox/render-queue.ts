// Prints the review queue.

import type { Output } from "../../../app/operations.ts";
import { describeSize } from "../../../core/verdict/change-size.ts";
import { QUEUE_WORDS, type QueueCode } from "../../../core/verdict/queue-codes.ts";
import type { QueueItem } from "../../../ledger/queue/queue-item.ts";
import { joined, plural, someOf } from "../../../util/text/text.ts";
import type { Colour } from "../../output/colours.ts";
import { type Screen, shorten } from "../../output/output.ts";

type Queue = Output<"catch_up">["queue"];

const COLOURS: Record<QueueCode, Colour> = {
  DISAGREEMENT: "red",
  REGRESSED: "red",
  FAILING: "red",
  OUTDATED: "yellow",
  UNVERIFIED: "yellow",
  WAIVED: "yellow",
  REVIEW: "cyan",
  LANDING_REFUSED: "yellow",
  CAUTIONS: "cyan",
};

function entryLines(entry: QueueItem, screen: Screen): string[] {
  const { id, code, title, by, size, space, reason, cautions, next, review_key } = entry;
  // Whoever copies the command then approves this handoff, and no later one.
  const step = next === `vouch approve ${id}` ? `${next} --if-key ${review_key}` : (next ?? "");
  const { paint } = screen;
  const about = joined(
    [
      by,
      space !== "main" && `in ${space}`,
      size && describeSize(size),
      code !== "CAUTIONS" && cautions > 0 && plural(cautions, "caution"),
    ],
    ", ",
  );
  return [
    `- ${id} ${paint(COLOURS[code], QUEUE_WORDS[code])}: ${shorten(title, 60, screen)} ${paint("dim", `(${about})`)}`,
    `    ${reason}`,
    `    ${paint("cyan", step)}`,
  ];
}

const handoffsWait = (total: number) => `${plural(total, "handoff")} ${total === 1 ? "waits" : "wait"}`;

/** `entries` are those of the queue that are on this page. */
export function queueLines({ total, sound, others }: Queue, entries: readonly QueueItem[], screen: Screen): string[] {
  if (others.length > 0) {
    const named = others.map(({ id, code }) => `${id} (${QUEUE_WORDS[code]})`);
    return [`${handoffsWait(total)} for a reviewer: ${someOf(named, total, 5)}. See them: vouch catch-up --queue`];
  }
  const rest = sound === 1 ? "1 handoff is sound." : `${sound} handoffs are sound.`;
  if (entries.length === 0) return total === 0 && sound > 0 ? [rest] : [];
  return [
    `${handoffsWait(total)} for review, the worst first:`,
    ...entries.flatMap((entry) => entryLines(entry, screen)),
    ...(sound > 0 ? [rest] : []),
  ];
}
