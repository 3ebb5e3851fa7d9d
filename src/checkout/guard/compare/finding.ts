import { diffArrays } from "diff";
import { LIMITS } from "../../../core/input/limits.ts";
import { isCredentialFile } from "../../../core/secrets/credential-files.ts";
import type { SecretMask } from "../../../core/secrets/secrets.ts";
import { type Concern, linesOf, type SourceLine } from "../../../core/verdict/concern.ts";
import { fingerprint } from "../../../util/hash/hash.ts";
import { clip, plural } from "../../../util/text/text.ts";

/** One way in which a change weakens the tests, with the lines that do it. */
export interface GuardFinding {
  message: string;
  removed: SourceLine[];
  added: SourceLine[];
  /** Where it is in the present file, if that is not the first added line. */
  line?: number;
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

/** A comment that changed beside the code is not what a finding is about. */
const firstCodeLine = (lines: readonly SourceLine[]) =>
  lines.find(({ text }) => !/^\s*(\/\/|\/\*|# )/.test(text))?.number;

/**
 * Gives each finding that only removes code the line of the present file where that was. `read` returns the old and
 * the new text, or null for a side that has none.
 */
export async function withRemovalsPlaced(
  findings: GuardFinding[],
  read: () => Promise<(string | null)[]>,
): Promise<GuardFinding[]> {
  if (findings.every(({ added }) => firstCodeLine(added))) return findings;
  const [old = [], now = []] = (await read()).map((text) => linesOf(text).map((line) => line.text.trim()));
  if (now.length === 0) return findings;
  const places: number[] = [];
  let next = 1;
  for (const { added, removed, count } of diffArrays(old, now, { maxEditLength: MAX_EDITS }) ?? []) {
    for (let index = 0; index < count && !added; index++) places.push(removed ? next : next + index);
    if (!removed) next += count;
  }
  return findings.map((finding) => {
    const { removed, added } = finding;
    const was = added.length === 0 ? removed[0]?.number : firstCodeLine(added) ? undefined : firstCodeLine(removed);
    return was === undefined ? finding : { ...finding, line: Math.min(places[was - 1] ?? was, now.length) };
  });
}

/** The concern has its whole lines, which `forDisplay` must shorten before it is stored or shown. */
export function concernOf(path: string, { message, removed, added, line, identity }: GuardFinding): Concern {
  const texts = (lines: SourceLine[]) => lines.map(({ text }) => text.trim());
  const id = fingerprint([path, message.toWellFormed(), identity ?? [texts(removed), texts(added)]]);
  return {
    id,
    kind: "tests",
    message,
    path,
    line: line ?? firstCodeLine(added) ?? added[0]?.number ?? null,
    removed,
    added,
    approved_by: null,
  };
}

const MESSAGE_WIDTH = 300;
const LINE_WIDTH = 200;
/** How much of a long line is shown on each side of its first change, at the least. */
const CONTEXT_WIDTH = 60;

/** Masks secrets, and then shortens a concern to what is shown. In the other order, half a secret could be left. */
export function forDisplay(concern: Concern, secrets: SecretMask): Concern {
  const [removed = [], added = []] = [concern.removed, concern.added].map((lines) => {
    const mask = isCredentialFile(concern.path ?? "") ? () => "[masked line]" : secrets.lines(concern.path ?? "");
    return lines
      .slice(0, LIMITS.concernLines)
      .map(({ number, text }) => ({ number, text: mask(text).replaceAll("\0", "\ufffd") }));
  });
  const shown = (lines: SourceLine[], others: SourceLine[], all: SourceLine[]) => {
    const next = all[lines.length];
    const rest = next ? [{ number: next.number, text: `… and ${plural(all.length - lines.length, "more line")}` }] : [];
    return [...lines.map(({ number, text }) => ({ number, text: aroundChange(text, others) })), ...rest];
  };
  return {
    ...concern,
    message: clip(secrets.mask(concern.message), MESSAGE_WIDTH),
    removed: shown(removed, added, concern.removed),
    added: shown(added, removed, concern.added),
  };
}

/** Shortens a line so that it shows where it parts from the most alike of the other side's lines. */
function aroundChange(line: string, others: readonly SourceLine[]): string {
  if (line.length <= LINE_WIDTH) return line;
  const own = line.trim();
  const shared = others.map(({ text }) => (text.trim() === own ? 0 : sharedStart(own, text.trim())));
  const change = line.length - line.trimStart().length + Math.max(0, ...shared);
  if (change <= LINE_WIDTH - CONTEXT_WIDTH) return clip(line, LINE_WIDTH);
  return clip(`…${line.slice(change - CONTEXT_WIDTH).replace(/^[\udc00-\udfff]/, "")}`, LINE_WIDTH);
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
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
