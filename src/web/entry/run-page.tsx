import { formatDuration } from "../../core/input/duration.ts";
import { describeResult, describeTests } from "../../core/verdict/run-result.ts";
import type { RunView } from "../../ledger/evidence/runs.ts";
import { LOG_PRUNED } from "../../wording/wording.ts";
import { useShown } from "../data/use-query.ts";
import { Actor, type Appearance, Badge, capitalised, STATE_APPEARANCES, StatusIcon } from "../ui/badges.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { RefLink } from "../ui/ref-links.tsx";
import { exactTime } from "../ui/time.tsx";
import { DetailPage, FactList, Page, Section } from "../ui/ui.tsx";

export function RunLogView({ run: { log, log_pruned, result } }: { run: RunView }) {
  if (log_pruned) return <p class="muted">{LOG_PRUNED}</p>;
  if (log) return <CodeBlock text={log} />;
  return <p class="muted">{result ? "It printed nothing." : "It has not ended, or its runner died."}</p>;
}

function appearanceOf({ result }: RunView): Appearance {
  if (!result) return { ...STATE_APPEARANCES.unavailable, word: "Not finished" };
  const { outcome } = result;
  const appearance =
    outcome === "passed" || outcome === "failed" ? STATE_APPEARANCES[outcome] : STATE_APPEARANCES.unavailable;
  return { ...appearance, word: capitalised(outcome) };
}

const TEST_APPEARANCES = {
  failed: STATE_APPEARANCES.failed,
  skipped: { ...STATE_APPEARANCES.missing, word: "Skipped" },
  passed: STATE_APPEARANCES.passed,
};

function Tests({ tests }: Pick<RunView, "tests">) {
  const worstFirst = Object.keys(TEST_APPEARANCES).flatMap((first) => tests.filter(({ status }) => status === first));
  return (
    <Section title="Tests" count={tests.length}>
      <ul class="panel rows compact">
        {worstFirst.map(({ name, status }, place) => (
          <li key={place} class="row">
            <StatusIcon {...TEST_APPEARANCES[status]} />
            <span class="grow">{name}</span>
            <span class="muted">{TEST_APPEARANCES[status].word}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function RunPage({ id }: { id: string }) {
  return (
    <DetailPage id={id} query={useShown<"run">({ id }, ({ type }) => type === "ran")}>
      {(run) => (
        <Page title={`Run of ${run.check}`} tools={<Badge {...appearanceOf(run)} />}>
          <div class="panel padded">
            <FactList
              rows={[
                ["Id", id],
                ["Task", run.task && <RefLink id={run.task} />],
                ["Command", <code>{run.command}</code>],
                [
                  "Result",
                  run.result && (describeResult(run.result) ?? (run.result.tests && describeTests(run.result.tests))),
                ],
                ["By", <Actor name={run.by} />],
                ["Began", exactTime(run.at)],
                ["Took", run.result && formatDuration(run.result.duration_ms)],
                ["Content", <code>{run.inputs.source}</code>],
              ]}
            />
          </div>
          {run.tests.length > 0 && <Tests tests={run.tests} />}
          <Section title="Log">
            <RunLogView run={run} />
          </Section>
        </Page>
      )}
    </DetailPage>
  );
}
