import { useState } from "preact/hooks";
import type { NumberedLine } from "../../util/text/unified-diff.ts";
import { type FileLines, LONG_LINE } from "./file-lines.ts";
import type { Highlighter } from "./highlight.ts";

/** Each click shows this much more of a long line. */
const STEP = 20_000;

interface CodeProps {
  file: FileLines;
  at: number;
  highlight: Highlighter | undefined;
}

function spansOf({ file, at, highlight }: CodeProps) {
  return file.spansOf(at, highlight).map(({ text, kind, isChanged }, place) => {
    const Tag = isChanged ? "mark" : "span";
    if (!isChanged && kind === "plain") return text;
    return (
      <Tag key={place} class={`token-${kind}`}>
        {text}
      </Tag>
    );
  });
}

function LongLine(props: CodeProps) {
  const [length, setLength] = useState(LONG_LINE);
  const rest = (props.file.lines[props.at]?.text.length ?? 0) - length;
  return (
    <>
      {length === LONG_LINE ? spansOf(props) : props.file.textOf(props.at, length)}
      {rest > 0 && (
        <button type="button" class="link" onClick={() => setLength(length + STEP)}>
          Show more ({rest.toLocaleString()} characters)
        </button>
      )}
    </>
  );
}

interface RowProps extends CodeProps {
  isUntested: boolean;
  /** Whether its numbers are a button that opens a remark, and whether that is the file's stop for the Tab key. */
  control: "none" | "button" | "stop";
}

const TAGS = { "-": "del", "+": "ins", " ": "div" } as const;

function Gap({ sign, text }: NumberedLine) {
  return <div class="gap">{sign === "@" ? text : text.slice(2)}</div>;
}

export function LineRow({ isUntested, control, ...code }: RowProps) {
  const line = code.file.lines[code.at];
  if (!line) return null;
  if (line.sign === "@" || line.sign === "\\") return <Gap {...line} />;
  const Tag = TAGS[line.sign];
  const numbers = (
    <>
      <span class={line.new === null ? undefined : "spare"} data-number={line.old} />
      <span class={line.new === null ? "spare" : undefined} data-number={line.new} />
    </>
  );
  return (
    <Tag class={isUntested ? "line untested" : "line"}>
      {control === "none" ? (
        <span class="numbers">{numbers}</span>
      ) : (
        <button
          type="button"
          class="numbers"
          data-at={code.at}
          tabIndex={control === "stop" ? 0 : -1}
          aria-label={`Remark on ${line.new === null ? `removed line ${line.old}` : `line ${line.new}`}`}
        >
          {numbers}
        </button>
      )}
      <span class="sign" title={isUntested ? "No test ran this line" : undefined}>
        {line.sign}
        {isUntested && <span class="unseen">Untested:</span>}
      </span>
      <span class="text">{line.text.length > LONG_LINE ? <LongLine {...code} /> : spansOf(code)}</span>
    </Tag>
  );
}
