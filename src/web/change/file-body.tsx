import { type ComponentChildren, Fragment } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { StoredFile } from "../../core/measurement/file-diff.ts";
import type { Remark } from "../../core/task/remark.ts";
import { clip, grouped } from "../../util/text/text.ts";
import { type Annotation, AnnotationView, placeAmong } from "./annotations.tsx";
import { FileLines } from "./file-lines.ts";
import type { Highlighter } from "./highlight.ts";
import { LineRow } from "./line-row.tsx";
import { RemarkEditor, type RemarkTarget } from "./remark-editor.tsx";

const BLOCK_LINES = 40;

interface BlockProps {
  count: number;
  isWanted: boolean;
  /** It is drawn again only when one of these changes. */
  inputs: unknown[];
  children(): ComponentChildren;
}

/** Holds the room for some lines, and draws them once they come near the view. */
function Block({ count, isWanted, inputs, children }: BlockProps) {
  const [isNear, setNear] = useState(false);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isWanted) setNear(true);
    if (isNear || !element.current) return;
    const near = { root: element.current.closest("main"), rootMargin: "900px" };
    const observer = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && setNear(true), near);
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [isNear, isWanted]);
  const isDrawn = isNear || isWanted;
  return useMemo(
    () => (isDrawn ? <div>{children()}</div> : <div ref={element} class="undrawn" style={{ "--lines": count }} />),
    [isDrawn, ...inputs],
  );
}

/** The lines are shown at once, and get their colours when the grammar has come. */
function useHighlighter(path: string): Highlighter | undefined {
  const [loaded, setLoaded] = useState<{ highlight: Highlighter | undefined }>();
  useEffect(() => {
    import("./highlight.ts")
      .then(({ highlighterFor }) => highlighterFor(path))
      .then(
        (highlight) => setLoaded({ highlight }),
        // Without the server, the code stays as it is.
        () => {},
      );
  }, [path]);
  return loaded?.highlight;
}

export interface FileProps {
  file: StoredFile;
  annotations: Annotation[];
  untested: number[];
  drafts: Remark[];
  /** Null where the reader cannot reject the handoff. */
  target: RemarkTarget | null;
  /** Set once the reader searches the page, which finds only what is drawn. */
  drawsAll: boolean;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export function FileBody({ file: stored, annotations, untested, drafts, target, drawsAll }: FileProps) {
  const file = useMemo(() => new FileLines(stored.lines), [stored]);
  const { lines } = file;
  const highlight = useHighlighter(stored.path);
  const [editing, setEditing] = useState(-1);
  // The first line follows the heading of its hunk.
  const [stop, setStop] = useState(1);
  const element = useRef<HTMLDivElement>(null);
  const annotationsAt = grouped(annotations, (annotation) => placeAmong(lines, annotation));
  const annotated = annotations.map((annotation) => placeAmong(lines, annotation));
  const drafted = drafts.map(({ side, line }) => lines.findIndex((one) => one[side] === line));
  const missed = new Set(untested);

  const placeOf = ({ target }: Event) =>
    Number((target as Element).closest<HTMLElement>("[data-at]")?.dataset.at ?? -1);
  function focus(at: number): void {
    setStop(at);
    element.current?.querySelector<HTMLElement>(`[data-at="${at}"]`)?.focus();
  }
  function onClick(event: MouseEvent): void {
    if (placeOf(event) >= 0) setEditing(placeOf(event));
  }
  function onKeyDown(event: KeyboardEvent): void {
    const [from, step] = [placeOf(event), STEPS[event.key]];
    if (from < 0 || !step) return;
    let next = from + step;
    while (lines[next] && (lines[next]?.old ?? lines[next]?.new) === null) next += step;
    if (!lines[next]) return;
    event.preventDefault();
    focus(next);
  }

  function editorAt(at: number) {
    const line = lines[at];
    if (!target || !line || !(editing === at || drafted.includes(at))) return null;
    const side = line.new === null ? "old" : "new";
    return (
      <RemarkEditor
        {...target}
        line={{ path: stored.path, side, line: line[side] ?? 0, text: clip(line.text.trim(), 200) }}
        isEditing={editing === at}
        onEdit={() => setEditing(at)}
        onClose={() => {
          setEditing(-1);
          focus(at);
        }}
      />
    );
  }

  function blockFrom(from: number) {
    const count = Math.min(BLOCK_LINES, lines.length - from);
    const own = (...places: number[]) => places.filter((at) => at >= from && at < from + count);
    const shown = JSON.stringify([own(editing), own(stop), own(...drafted), own(...annotated).map(annotationsAt)]);
    // The arrow keys may get ahead of the scrolling.
    const isNextToStop = stop > 1 && Math.abs(stop - from - count / 2) < BLOCK_LINES;
    return (
      <Block
        key={from}
        count={count}
        isWanted={drawsAll || isNextToStop || own(...annotated, ...drafted).length > 0}
        inputs={[file, highlight, untested, target, shown]}
      >
        {() =>
          lines.slice(from, from + count).map((line, place) => {
            const at = from + place;
            const control = !target ? "none" : at === stop ? "stop" : "button";
            return (
              <Fragment key={at}>
                <LineRow {...{ file, at, highlight, control }} isUntested={missed.has(line.new ?? 0)} />
                {annotationsAt(at).map((annotation) => (
                  <AnnotationView key={annotation.key} annotation={annotation} />
                ))}
                {editorAt(at)}
              </Fragment>
            );
          })
        }
      </Block>
    );
  }

  const last = lines.findLast((line) => (line.old ?? line.new) !== null);
  const digits = String(Math.max(last?.old ?? 0, last?.new ?? 0, stored.removed, 99)).length;
  return (
    <>
      {annotationsAt(-1).map((annotation) => (
        <AnnotationView key={annotation.key} annotation={annotation} isAdrift />
      ))}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it listens for its thousands of buttons */}
      <div ref={element} class="lines" style={{ "--digits": digits }} onClick={onClick} onKeyDown={onKeyDown}>
        {Array.from({ length: Math.ceil(lines.length / BLOCK_LINES) }, (_, block) => blockFrom(block * BLOCK_LINES))}
      </div>
    </>
  );
}
