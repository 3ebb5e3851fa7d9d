import { formatDuration } from "../../core/input/duration.ts";
import { describeResult, describeTests } from "../../core/verdict/run-result.ts";
import type { RunView } from "../../ledger/evidence/runs.ts";
import { LOG_PRUNED } from "../../wording/wording.ts";
import { useShown } from "../data/use-query.ts";
import { Actor, Badge, capitalised, type Look, Mark, STATES } from "../ui/badges.tsx";
import { Code } from "../ui/code-block.tsx";
import { Ref } from "../ui/ref-links.tsx";
import { exactTime } from "../ui/time.tsx";
import { Facts, Page, Section, ThingPage } from "../ui/ui.tsx";

export function RunLog({ run: { log, log_pruned, result } }: { run: RunView }) {
  if (log_pruned) return <p class="muted">{LOG_PRUNED}</p>;
  if (log) return <Code text={log} />;
  return <p class="muted">{result ? "It printed nothing." : "It has not ended, or its runner died."}</p>;
}

function lookOf({ result }: RunView): Look {
  if (!result) return { ...STATES.unavailable, word: "Not finished" };
  const { outcome } = result;
  const look = outcome === "passed" || outcome === "failed" ? STATES[outcome] : STATES.unavailable;
  return { ...look, word: capitalised(outcome) };
}

const TEST_LOOKS = { failed: STATES.failed, skipped: { ...STATES.missing, word: "Skipped" }, passed: STATES.passed };

function Tests({ tests }: Pick<RunView, "tests">) {
  const worstFirst = Object.keys(TEST_LOOKS).flatMap((first) => tests.filter(({ status }) => status === first));
  return (
    <Section title="Tests" count={tests.length}>
      <ul class="panel rows compact">
        {worstFirst.map(({ name, status }, place) => (
          <li key={place} class="row">
            <Mark {...TEST_LOOKS[status]} />
            <span class="grow">{name}</span>
            <span class="muted">{TEST_LOOKS[status].word}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function RunPage({ id }: { id: string }) {
  return (
    <ThingPage id={id} query={useShown<"run">({ id }, ({ type }) => type === "ran")}>
      {(run) => (
        <Page title={`Run of ${run.check}`} tools={<Badge {...lookOf(run)} />}>
          <div class="panel padded">
            <Facts
              rows={[
                ["Id", id],
                ["Task", run.task && <Ref id={run.task} />],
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
            <RunLog run={run} />
          </Section>
        </Page>
      )}
    </ThingPage>
  );
}
