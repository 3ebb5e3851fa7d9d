import { diffArrays } from "diff";
import { LIMITS } from "../../../core/input/limits.ts";
import type { Concern, SourceLine } from "../../../core/verdict/concern.ts";
import { fingerprint } from "../../../util/hash/hash.ts";
import { clip, plural } from "../../../util/text/text.ts";

/** One way in which a change weakens the tests, with the lines that do it. */
export interface GuardFinding {
  message: string;
  removed: SourceLine[];
  added: SourceLine[];
  /** What an approval is bound to, if the lines alone do not identify the change. */
  identity?: unknown;
}

/** Beyond this many edits, two texts are shown whole rather than compared. */
const MAX_EDITS = 2000;

/** Picks the lines that only one side has, ignoring indentation. */
export function differingLines(
  before: readonly SourceLine[],
  after: readonly SourceLine[],
): Pick<GuardFinding, "removed" | "added"> {
  const filled = (lines: readonly SourceLine[]) => lines.filter(({ text }) => text.trim() !== "");
  const [old, current] = [filled(before), filled(after)];
  const hunks = diffArrays(old, current, {
    comparator: (a, b) => a.text.trim() === b.text.trim(),
    maxEditLength: MAX_EDITS,
  });
  const removed = hunks?.filter((hunk) => hunk.removed).flatMap(({ value }) => value) ?? [];
  const added = hunks?.filter((hunk) => hunk.added).flatMap(({ value }) => value) ?? [];
  return removed.length + added.length > 0 ? { removed, added } : { removed: old, added: current };
}

const LINE_WIDTH = 200;

function shown(lines: readonly SourceLine[]): SourceLine[] {
  const kept = lines
    .slice(0, LIMITS.concernLines)
    .map(({ number, text }) => ({ number, text: clip(text.replaceAll("\0", "\ufffd"), LINE_WIDTH) }));
  const next = lines[kept.length];
  return next
    ? [...kept, { number: next.number, text: `… and ${plural(lines.length - kept.length, "more line")}` }]
    : kept;
}

export function concernOf(path: string, { message, removed, added, identity }: GuardFinding): Concern {
  const texts = (lines: SourceLine[]) => lines.map(({ text }) => text.trim());
  const id = fingerprint([path, message.toWellFormed(), identity ?? [texts(removed), texts(added)]]);
  return {
    id,
    kind: "tests",
    message: clip(message, 300),
    path,
    line: added[0]?.number ?? null,
    removed: shown(removed),
    added: shown(added),
    approved_by: null,
  };
}

/** Merges the concerns beyond the limit into one, whose approval is bound to all of them. */
export function withinConcernLimit(concerns: Concern[]): Concern[] {
  if (concerns.length <= LIMITS.concerns) return concerns;
  const rest = concerns.slice(LIMITS.concerns - 1);
  const listing = rest.map(({ path, message }, index) => ({ number: index + 1, text: `${path}: ${message}` }));
  const summary = concernOf("", {
    message: `${rest.length} more changes to tests`,
    removed: [],
    added: listing,
    identity: rest.map(({ id }) => id),
  });
  return [...concerns.slice(0, LIMITS.concerns - 1), { ...summary, path: null, line: null }];
}
