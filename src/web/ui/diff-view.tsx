import { diffWordsWithSpace, structuredPatch } from "diff";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Concern, SourceLine } from "../../core/verdict/concern.ts";
import { CodeBlock, revealInvisible } from "./code-block.tsx";

export interface DiffLine extends SourceLine {
  sign: "-" | "+" | " ";
}

/** These bound the time that a diff of two unrelated texts can take. */
const MOST_EDITS = { lines: 4000, words: 40 };

/** How far ahead a removed line's counterpart is looked for. */
const REACH = 12;

/** The share of two lines' words that they have in common. */
function likeness(one: string, other: string): number {
  const wordsOf = (text: string) => new Set(text.slice(0, 300).match(/[\p{L}\p{N}_]+/gu));
  const [own, others] = [wordsOf(one), wordsOf(other)];
  return [...own].filter((word) => others.has(word)).length / Math.max(own.size, others.size, 1);
}

/** Pairs each removed line with the added one that took its place, in both directions. */
export function counterparts(lines: readonly { sign: string; text: string }[]): Map<number, number> {
  const pairs = new Map<number, number>();
  const textAt = (at: number) => lines[at]?.text ?? "";
  function pair(removed: number[], added: number[]): void {
    let next = 0;
    for (const old of removed) {
      const near = added.slice(next, next + REACH);
      const skipped =
        removed.length === added.length ? 0 : near.findIndex((at) => likeness(textAt(old), textAt(at)) >= 0.5);
      const now = near[skipped];
      if (now === undefined) continue;
      pairs.set(old, now).set(now, old);
      next += skipped + 1;
    }
  }
  let [removed, added]: [number[], number[]] = [[], []];
  for (const [at, { sign }] of [...lines, { sign: " " }].entries())
    if (sign === "-") removed.push(at);
    else if (sign === "+") added.push(at);
    else if (sign !== "\\") {
      pair(removed, added);
      [removed, added] = [[], []];
    }
  return pairs;
}

export type Range = [from: number, to: number];

/** Where a line differs from its counterpart. Between lines that share almost nothing, marks would say nothing. */
export function changedWords(text: string, other: string, sign: "-" | "+"): Range[] {
  const [before, after] = sign === "-" ? [text, other] : [other, text];
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS.words }) ?? [];
  const shared = parts.map(({ added, removed, value }) => (added || removed ? "" : value.trim())).join("");
  if (shared.length < Math.min(before.trim().length, after.trim().length) / 4) return [];
  const ranges: Range[] = [];
  let at = 0;
  for (const { value, added, removed } of parts.filter((part) => !(sign === "-" ? part.added : part.removed))) {
    const last = ranges.at(-1);
    if (last && (added || removed) && text.slice(last[1], at).trim() === "") last[1] = at + value.length;
    else if (added || removed) ranges.push([at, at + value.length]);
    at += value.length;
  }
  return ranges;
}

function marked({ text, sign }: DiffLine, other: DiffLine | undefined): ComponentChildren {
  const cuts = other && sign !== " " ? changedWords(text, other.text, sign).flat() : [];
  return [0, ...cuts].map((from, place) => {
    const piece = revealInvisible(text.slice(from, cuts[place]));
    return place % 2 === 1 ? <mark key={place}>{piece}</mark> : piece;
  });
}

const ROWS = { "-": "del", "+": "ins", " ": "div" } as const;

function Hunk({ lines }: { lines: readonly DiffLine[] }) {
  const pairs = counterparts(lines);
  return (
    <div class="hunk">
      {lines.map((line, at) => {
        const Row = ROWS[line.sign];
        return (
          <Row key={at}>
            <span class="gutter">{line.number}</span>
            <span class="sign">{line.sign}</span>
            <span>{marked(line, lines[pairs.get(at) ?? -1])}</span>
          </Row>
        );
      })}
    </div>
  );
}

export function ConcernLines({ removed, added }: Pick<Concern, "removed" | "added">) {
  const signed = (lines: SourceLine[], sign: DiffLine["sign"]) => lines.map((line) => ({ ...line, sign }));
  return <Hunk lines={[...signed(removed, "-"), ...signed(added, "+")]} />;
}

function hunksBetween(before: string, after: string): DiffLine[][] | undefined {
  const options = { context: 2, maxEditLength: MOST_EDITS.lines };
  const ended = (text: string) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);
  return structuredPatch("", "", ended(before), ended(after), "", "", options)?.hunks.map((hunk) => {
    let { oldStart, newStart } = hunk;
    return hunk.lines.map((line) => {
      const sign = line[0] as DiffLine["sign"];
      const number = sign === "-" ? oldStart : newStart;
      if (sign !== "+") oldStart++;
      if (sign !== "-") newStart++;
      return { sign, number, text: line.slice(1) };
    });
  });
}

export function Diff({ before, after }: { before: string; after: string }) {
  const hunks = useMemo(() => hunksBetween(before, after), [before, after]);
  if (!hunks)
    return (
      <>
        <p class="muted">Too much changed to compare. It became:</p>
        <CodeBlock text={after} />
      </>
    );
  if (hunks.length === 0) return <p class="muted">The text is the same.</p>;
  return (
    <div class="diff">
      {hunks.map((lines, place) => (
        <Hunk key={place} lines={lines} />
      ))}
    </div>
  );
}
