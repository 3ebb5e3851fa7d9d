import { useMemo } from "preact/hooks";
import type { TestCounts } from "../../core/verdict/run-evidence.ts";
import type { RunView } from "../../ledger/evidence/runs.ts";
import { unique } from "../../util/text/text.ts";
import { LOG_PRUNED } from "../../wording/wording.ts";
import { useShown } from "../data/use-query.ts";
import { STATE_APPEARANCES, StatusIcon } from "../ui/badges.tsx";
import { CodeBlock, revealInvisible } from "../ui/code-block.tsx";
import { QueryResult } from "../ui/load-states.tsx";
import { RefLink } from "../ui/ref-links.tsx";
import { Fold } from "../ui/ui.tsx";
import { outputOf } from "./test-output.ts";

const OPEN_AT_FIRST = 3;

function Output({ run, test, names }: { run: RunView; test: string; names: string[] }) {
  const output = useMemo(() => outputOf(run.log.split("\n"), test, names), [run, test]);
  if (output !== null) return <CodeBlock text={output} />;
  return (
    <p class="muted">
      {run.log_pruned ? LOG_PRUNED : "The log has no passage under this name."} See <RefLink id={run.id} />.
    </p>
  );
}

/** Names a run's failing tests, each with its part of the log. */
export function FailingTests({ id, tests }: { id: string; tests: TestCounts }) {
  const query = useShown<"run">({ id, full: true }, ({ type }) => type === "erased");
  const listed = query.data?.tests ?? [];
  const failing = unique([
    ...tests.failures,
    ...listed.flatMap(({ name, status }) => (status === "failed" ? name : [])),
  ]);
  const names = [...failing, ...listed.map(({ name }) => name)];
  const unnamed = tests.failed - failing.length;
  return (
    <ul class="failing-tests" aria-label="Failing tests">
      {failing.map((test, place) => (
        <li key={test}>
          <Fold
            startsOpen={place < OPEN_AT_FIRST}
            summary={
              <>
                <StatusIcon {...STATE_APPEARANCES.failed} /> <strong>{revealInvisible(test)}</strong>
              </>
            }
          >
            <QueryResult query={query}>{(run) => <Output run={run} test={test} names={names} />}</QueryResult>
          </Fold>
        </li>
      ))}
      {query.data && unnamed > 0 && <li class="muted">and {unnamed} more, which the run does not name</li>}
    </ul>
  );
}
