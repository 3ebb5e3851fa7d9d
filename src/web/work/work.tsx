// Shows a task's cited work and its revisions.

import type { WorkView } from "../../ledger/work/show-work.ts";
import { callOf } from "../data/data-api.ts";
import { type ChangeFilter, useQuery } from "../data/use-query.ts";
import { Actor, Badge, STATE_APPEARANCES } from "../ui/badges.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { CallButton } from "../ui/form.tsx";
import { RefusalNotice } from "../ui/load-states.tsx";
import { MarkdownView } from "../ui/markdown-view.tsx";
import { Ago } from "../ui/time.tsx";
import { Fold, Section } from "../ui/ui.tsx";
import { DeclineProposal } from "./decline-proposal.tsx";
import { Revisions } from "./revisions.tsx";
import { Findings, isOutOfReach, Value, Values } from "./value-tree.tsx";

function Outcome({ outcome }: { outcome: string }) {
  if (outcome === "discrepancies") return <Badge {...STATE_APPEARANCES.failed} word="Discrepancies" />;
  if (outcome === "unverified") return <Badge {...STATE_APPEARANCES.stale} word="Unverified" />;
  return <Badge {...STATE_APPEARANCES.passed} word="Matches its rules" />;
}

function Proposals({ task, work, mayWrite }: { task: string; work: WorkView; mayWrite: boolean }) {
  return (
    <>
      {work.proposals
        .filter(({ status }) => status === "pending" || status === "stale")
        .map(({ id, by, values, status }) => (
          <div key={id} class="panel padded row">
            <p class="grow">
              <bdi>{by}</bdi> proposes <Value value={values} />
              {status === "stale" && <span class="muted">, but one of those fields has changed since</span>}
            </p>
            {mayWrite && <DeclineProposal {...{ task, id, values }} revision={work.revision} />}
            {mayWrite && status === "pending" && (
              <CallButton call={callOf("work_accept", { task, id, revision: work.revision })}>Accept</CallButton>
            )}
          </div>
        ))}
    </>
  );
}

/** Shows a task's record, deliverable, journal and revisions, if it has any. */
export function WorkSections({ task, touches, mayWrite }: { task: string; touches: ChangeFilter; mayWrite: boolean }) {
  const { data: work, refusal } = useQuery("work_show", { task, full: true }, touches);
  if (!work?.revision) return refusal?.isTransient ? null : <RefusalNotice refusal={refusal} />;
  const { feedback, artifact, journal, cited: rows } = work;
  const fromFiles = rows.filter(
    ({ sources }) =>
      sources.some(isOutOfReach) && sources.every((cited) => cited.quote !== undefined || isOutOfReach(cited)),
  );
  const findings = (feedback?.findings ?? []).filter(
    ({ path, evidence }) => evidence !== "unavailable" || !fromFiles.some(({ name }) => name === path),
  );
  const isOutcomeKnown = findings.length > 0 || feedback?.findings.length === 0;
  return (
    <>
      {(rows.length > 0 || artifact || work.proposals.length > 0) && (
        <Section
          title="Values and their sources"
          tools={feedback && isOutcomeKnown && <Outcome outcome={feedback.outcome} />}
        >
          {rows.length > 0 && <Values rows={rows} findings={findings} />}
          <Findings findings={findings.filter(({ path }) => !rows.some(({ name }) => name === path))} />
          <Proposals task={task} work={work} mayWrite={mayWrite} />
          {artifact && (
            <Fold summary={`The deliverable, SHA-256 ${artifact.sha256.slice(0, 12)}`}>
              <CodeBlock text={JSON.stringify(artifact.value, null, 2)} />
            </Fold>
          )}
        </Section>
      )}
      {journal.length > 0 && (
        <Section title="Journal" count={work.journalTotal}>
          <ol class="panel rows">
            {journal.map(({ id, by, at, text }) => (
              <li key={id} class="stack tight">
                <p class="byline">
                  <Actor name={by} /> <Ago at={at} />
                </p>
                <MarkdownView text={text} />
              </li>
            ))}
          </ol>
        </Section>
      )}
      <Revisions task={task} history={work.history} />
    </>
  );
}
