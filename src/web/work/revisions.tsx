import { useState } from "preact/hooks";
import type { RevisionView } from "../../ledger/work/document/history.ts";
import { someOf } from "../../util/text/text.ts";
import { FIXED, useQuery } from "../data/use-query.ts";
import { Diff } from "../ui/diff-view.tsx";
import { QueryResult } from "../ui/load-states.tsx";
import { Ago } from "../ui/time.tsx";
import { Fold, More, Section } from "../ui/ui.tsx";
import { revisionText } from "./work-text.ts";

const FIRST_SHOWN = 5;

function RevisionDiff({ task, revision }: { task: string; revision: number }) {
  const before = useQuery("work_show", { task, revision: revision - 1, full: true }, FIXED);
  const after = useQuery("work_show", { task, revision, full: true }, FIXED);
  return (
    <QueryResult query={before}>
      {(old) => (
        <QueryResult query={after}>
          {(next) => <Diff before={revisionText(old)} after={revisionText(next)} />}
        </QueryResult>
      )}
    </QueryResult>
  );
}

export function Revisions({ task, history }: { task: string; history: RevisionView[] }) {
  const [size, setSize] = useState(FIRST_SHOWN);
  const shown = history.toReversed().slice(0, size);
  return (
    <Section title="Revisions" count={history.length}>
      <ol class="panel rows revisions">
        {shown.map(({ revision, act, by, at, changedPaths, reasons }, place) => (
          <li key={revision}>
            <Fold
              startsOpen={place === 0}
              summary={
                <>
                  <strong>Revision {revision}</strong> {act} by <bdi>{by}</bdi>
                  {changedPaths.some(Boolean) && `, at ${someOf(changedPaths.filter(Boolean))}`} <Ago at={at} />
                </>
              }
            >
              {reasons.map((reason) => (
                <p key={reason}>{reason}</p>
              ))}
              <RevisionDiff task={task} revision={revision} />
            </Fold>
          </li>
        ))}
      </ol>
      <More shown={shown.length} total={history.length} most={history.length} onMore={setSize} />
    </Section>
  );
}
