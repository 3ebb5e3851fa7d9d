import type { Remark, Side } from "../../core/task/remark.ts";
import { type Concern, messageOfConcern } from "../../core/verdict/concern.ts";
import type { AsOf, HandoffFindings } from "../../ledger/proof/findings.ts";
import type { Review } from "../../ledger/tasks/handoff-record.ts";
import type { NumberedLine } from "../../util/text/unified-diff.ts";
import { type Appearance, StatusIcon } from "../ui/badges.tsx";
import { revealInvisible } from "../ui/code-block.tsx";
import { ConcernLines } from "../ui/diff-view.tsx";
import { RefLink } from "../ui/ref-links.tsx";

/** A concern, a caution or a remark that was sent, with the line that it is about. */
export interface Annotation extends AsOf {
  key: string;
  sort: keyof typeof SORTS;
  path: string | null;
  line: number | null;
  side: Side;
  message: string;
  /** Who wrote the remark, or approved the concern. */
  by?: string | null;
  concern?: Concern;
}

export const SORTS = {
  concern: { word: "Concern", icon: "question", tone: "ask" },
  caution: { word: "Caution", icon: "unavailable", tone: "warn" },
  remark: { word: "Remark", icon: "talk", tone: "busy" },
} satisfies Record<string, Appearance>;

function lineOf({ line, added, removed }: Concern): Pick<Annotation, "line" | "side"> {
  const gone = added.length === 0 && removed[0];
  return gone ? { line: gone.number, side: "old" } : { line: line ?? added[0]?.number ?? null, side: "new" };
}

export function annotationsOf(findings: HandoffFindings | undefined, review: Review | null): Annotation[] {
  const { concerns = [], cautions = [] } = findings ?? {};
  const all: Omit<Annotation, "key">[] = [
    ...(review?.remarks ?? []).map((remark: Remark) => ({
      ...remark,
      sort: "remark" as const,
      by: review?.by ?? null,
    })),
    // A criterion is about the whole task, and the proof lists it.
    ...concerns
      .filter(({ kind }) => kind !== "criterion")
      .map((concern) => ({
        ...concern,
        ...lineOf(concern),
        sort: "concern" as const,
        message: messageOfConcern(concern),
        by: concern.approved_by,
        concern,
      })),
    ...cautions.map((caution) => ({ ...caution, sort: "caution" as const, side: "new" as const })),
  ];
  return all.map((annotation, place) => ({ ...annotation, key: `annotation-${place}` }));
}

/** The place of its line among a file's, or -1 if the diff lacks that line or it may be another by now. */
export function placeAmong(lines: readonly NumberedLine[], { line, side, as_of, concern }: Annotation): number {
  if (line === null || (as_of?.may_have_moved && side === "new")) return -1;
  const at = lines.findIndex((one) => one[side] === line);
  // A concern counts its old lines in the base, and the diff in what the task started from.
  const quoted = side === "old" && concern?.removed[0]?.text.trim().replace(/…$/, "");
  return quoted && !lines[at]?.text.trim().startsWith(quoted) ? -1 : at;
}

export function Dated({ as_of }: AsOf) {
  if (!as_of) return null;
  return (
    <span class="muted">
      {" "}
      As of <RefLink id={as_of.run} />, which no longer counts.
    </span>
  );
}

/** `isAdrift` is for one that does not stand on its line, and so names and quotes that. */
export function AnnotationView({ annotation, isAdrift }: { annotation: Annotation; isAdrift?: boolean }) {
  const { key, sort, line, message, by, concern } = annotation;
  const { word, tone } = SORTS[sort];
  return (
    <div id={key} class={`annotation tone-${tone}`} tabIndex={-1}>
      <StatusIcon {...SORTS[sort]} />
      <div class="grow stack tight">
        <p class="verbatim">
          <strong>
            {sort === "remark" ? by : word}
            {isAdrift && line !== null && `, line ${line}`}:
          </strong>{" "}
          {revealInvisible(message)}
          {sort === "concern" && by && <span class="tone-good"> Approved by {by}.</span>}
          <Dated {...annotation} />
        </p>
        {isAdrift && concern && concern.added.length + concern.removed.length > 0 && (
          <div class="diff">
            <ConcernLines {...concern} />
          </div>
        )}
      </div>
    </div>
  );
}
