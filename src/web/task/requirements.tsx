import { useState } from "preact/hooks";
import { formatDuration } from "../../core/input/duration.ts";
import type { Concern } from "../../core/verdict/concern.ts";
import { describeTests } from "../../core/verdict/run-result.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { someOf } from "../../util/text/text.ts";
import { FailingTests } from "../change/failing-tests.tsx";
import { FIXED, useShown } from "../data/use-query.ts";
import { RunLogView } from "../entry/run-page.tsx";
import { STATE_APPEARANCES, StatusIcon } from "../ui/badges.tsx";
import { ConcernLines } from "../ui/diff-view.tsx";
import { QueryResult } from "../ui/load-states.tsx";
import { LinkedText, RefLink } from "../ui/ref-links.tsx";
import { Fold, More } from "../ui/ui.tsx";

/** More than these would push the change itself far down the page. */
const FIRST_CONCERNS = 3;

/** `isBrief` leaves out runs and next steps, and keeps what a reviewer must see. */
export function RequirementList({ requirements, isBrief }: { requirements: Requirement[]; isBrief?: boolean }) {
  return (
    <ul class={isBrief ? "requirements brief" : "requirements"}>
      {requirements.map((requirement) => (
        <li key={requirement.name}>
          <Summary {...requirement} namesFailures={isBrief} />
          <div class="evidence stack">
            <Concerns concerns={requirement.concerns} first={isBrief ? requirement.concerns.length : FIRST_CONCERNS} />
            {!isBrief && <Evidence {...requirement} />}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Summary({
  name,
  state,
  reason,
  run,
  concerns,
  namesFailures,
}: Requirement & { namesFailures: boolean | undefined }) {
  const failures = namesFailures && state === "failed" ? (run?.tests?.failures ?? []) : [];
  const unnamed = failures.filter((test) => !reason?.includes(test));
  const appearance = STATE_APPEARANCES[state];
  const counts = run?.passed && run.tests && state !== "stale" ? describeTests(run.tests) : null;
  // A concern that has lines shows its message above them, so it is not repeated here.
  const isShownBelow = concerns.length > 1 || concerns.some(hasLines);
  return (
    <div class="requirement">
      <StatusIcon {...appearance} />
      <strong>{name}</strong>
      <span class="reason">
        <LinkedText text={[counts, !isShownBelow && reason, someOf(unnamed)].filter(Boolean).join("; ")} />
      </span>
      <span class={`state tone-${appearance.tone}`}>{appearance.word}</span>
    </div>
  );
}

const hasLines = ({ removed, added }: Concern) => removed.length + added.length > 0;

function Concerns({ concerns, first }: { concerns: Concern[]; first: number }) {
  const [isAll, setAll] = useState(false);
  const shown = isAll ? concerns : concerns.slice(0, first);
  return (
    <>
      {shown
        .filter((concern) => concerns.length > 1 || hasLines(concern))
        .map(({ id, path, message, approved_by, removed, added }) => (
          <figure key={id} class="diff">
            <figcaption>
              {path && <code>{path}</code>} {message}
              {approved_by && <span class="tone-good"> Approved by {approved_by}.</span>}
            </figcaption>
            <ConcernLines removed={removed} added={added} />
          </figure>
        ))}
      <More shown={shown.length} total={concerns.length} most={concerns.length} onMore={() => setAll(true)} />
    </>
  );
}

function Evidence({ state, changed, run, notices, next }: Requirement) {
  const failing = run?.tests?.failures.length ? run.tests : null;
  return (
    <>
      {changed.length > 0 && (
        <p class="row">
          <span class="muted">Changed since</span>
          {changed.map((id) => (/^\w+:\d+$/.test(id) ? <RefLink key={id} id={id} /> : <code key={id}>{id}</code>))}
        </p>
      )}
      {notices.map(({ code, message }) => (
        <p key={code} class="muted">
          {message}
        </p>
      ))}
      {run && failing && state !== "failed" && (
        <p class="muted">
          As of <RefLink id={run.id} />, which no longer counts:
        </p>
      )}
      {run && failing && <FailingTests key={`failing ${run.id}`} id={run.id} tests={failing} />}
      {run && (
        <Fold
          key={run.id}
          startsOpen={state === "failed" && !failing}
          summary={
            <>
              Log of <code>{run.command}</code>
              {run.duration_ms !== null && `, ${formatDuration(run.duration_ms)}`}
            </>
          }
        >
          <Log id={run.id} hasEnded={run.duration_ms !== null} />
        </Fold>
      )}
      {next && state !== "needs-review" && (
        <p class="muted">
          Next: <code>{next}</code>
        </p>
      )}
    </>
  );
}

function Log({ id, hasEnded }: { id: string; hasEnded: boolean }) {
  const query = useShown<"run">({ id }, hasEnded ? FIXED : ({ type }) => type === "ran");
  return (
    <QueryResult query={query}>
      {(run) => (
        <>
          <RunLogView run={run} />
          <p class="muted">
            More about <RefLink id={id} />
          </p>
        </>
      )}
    </QueryResult>
  );
}
