import { diffWordsWithSpace, structuredPatch } from "diff";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { SourceLine } from "../../core/verdict/concern.ts";
import { CodeBlock, revealInvisible } from "./code-block.tsx";

export interface DiffLine extends SourceLine {
  sign: "-" | "+" | " ";
}

/** These bound the time that a diff of two unrelated texts can take. */
const MOST_EDITS = { lines: 4000, words: 40 };

/** Finds the matching line on the other side, if as many lines were added as were removed. */
function counterpart(lines: readonly DiffLine[], at: number): DiffLine | undefined {
  const stretch = (from: number, by: number, sign: string) => {
    let length = 0;
    while (lines[from + by * length]?.sign === sign) length++;
    return length;
  };
  const sign = lines[at]?.sign;
  const firstAdded = sign === "-" ? at + stretch(at, 1, "-") : at + 1 - stretch(at, -1, "+");
  const [removed, added] = [stretch(firstAdded - 1, -1, "-"), stretch(firstAdded, 1, "+")];
  return sign !== " " && removed === added ? lines[sign === "-" ? at + added : at - added] : undefined;
}

function marked({ text, sign }: DiffLine, other: DiffLine | undefined): ComponentChildren {
  const [before, after] = sign === "-" ? [text, other?.text] : [other?.text, text];
  const parts = before && after && diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS.words });
  if (!parts) return revealInvisible(text);
  return parts
    .filter(({ added, removed }) => !(sign === "-" ? added : removed))
    .map(({ value, added, removed }, place) =>
      added || removed ? <mark key={place}>{revealInvisible(value)}</mark> : revealInvisible(value),
    );
}

const ROWS = { "-": "del", "+": "ins", " ": "div" } as const;

export function Hunk({ lines }: { lines: readonly DiffLine[] }) {
  return (
    <div class="hunk">
      {lines.map((line, at) => {
        const Row = ROWS[line.sign];
        return (
          <Row key={at}>
            <span class="gutter">{line.number}</span>
            <span class="sign">{line.sign}</span>
            <span>{marked(line, counterpart(lines, at))}</span>
          </Row>
        );
      })}
    </div>
  );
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
