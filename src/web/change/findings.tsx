import { useState } from "preact/hooks";
import type { FailedRun } from "../../ledger/proof/findings.ts";
import { StatusIcon } from "../ui/badges.tsx";
import { revealInvisible } from "../ui/code-block.tsx";
import { RefLink } from "../ui/ref-links.tsx";
import { Ago } from "../ui/time.tsx";
import { More } from "../ui/ui.tsx";
import { type Annotation, Dated, SORTS } from "./annotations.tsx";
import { FailingTests } from "./failing-tests.tsx";
import { pathText } from "./file-view.tsx";

const FIRST_SHOWN = 8;

interface Props {
  annotations: Annotation[];
  /** The files that the diff has. */
  paths: ReadonlySet<string>;
  onGo(annotation: Annotation): void;
}

/** Lists all that stands in the diff, each with the way to it, and what has no place there. */
export function FindingList({ annotations, paths, onGo }: Props) {
  const [size, setSize] = useState(FIRST_SHOWN);
  if (annotations.length === 0) return null;
  const shown = annotations.slice(0, size);
  return (
    <>
      <ul class="panel rows compact findings" aria-label="Findings">
        {shown.map((annotation) => {
          const { key, sort, path, line, message, by } = annotation;
          const place = path !== null && `${pathText(path)}${line === null ? "" : `:${line}`}`;
          return (
            <li key={key}>
              <StatusIcon {...SORTS[sort]} />
              <div>
                <span class="unseen">{SORTS[sort].word}: </span>
                {path !== null && paths.has(path) ? (
                  <button type="button" class="link place" onClick={() => onGo(annotation)}>
                    {place}
                  </button>
                ) : (
                  place && <span class="place">{place}</span>
                )}{" "}
                {sort === "remark" && <strong>{by}: </strong>}
                {revealInvisible(message)}
                {sort === "concern" && by && <span class="tone-good"> Approved by {by}.</span>}
                <Dated {...annotation} />
              </div>
            </li>
          );
        })}
      </ul>
      <More shown={shown.length} total={annotations.length} most={annotations.length} onMore={setSize} />
    </>
  );
}

/** A failure that the task's requirements no longer show. */
export function EarlierFailure({ id, check, at, reason, tests }: FailedRun) {
  return (
    <div class="panel padded stack earlier-failure">
      <p>
        <strong>{check}</strong> failed in its last run before this handoff{reason && `: ${reason}`}.{" "}
        <span class="muted">
          As of <RefLink id={id} />,
        </span>{" "}
        <Ago at={at} />
      </p>
      {tests && tests.failures.length > 0 && <FailingTests id={id} tests={tests} />}
    </div>
  );
}
