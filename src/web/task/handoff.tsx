import type { CodeLocation } from "../../core/measurement/kept-content.ts";
import { refText } from "../../core/task/trail.ts";
import type { Handoff, Witness } from "../../ledger/tasks/handoff-record.ts";
import { Actor, capitalised, VERDICT_APPEARANCES } from "../ui/badges.tsx";
import { MarkdownView } from "../ui/markdown-view.tsx";
import { LinkedText, RefLink } from "../ui/ref-links.tsx";
import { Ago } from "../ui/time.tsx";
import { FactList, Section } from "../ui/ui.tsx";

const lines = (items: readonly string[]) =>
  items.map((item) => (
    <p key={item}>
      <LinkedText text={item} />
    </p>
  ));

function CodePosition({ branch, base, tree }: CodeLocation) {
  return (
    <p>
      {branch ? <code>{branch}</code> : "No branch"}
      {base && (
        <>
          {" "}
          on <code>{base.slice(0, 12)}</code>
        </>
      )}
      , tree <code>{tree.slice(0, 12)}</code>
    </p>
  );
}

function WitnessLine({ by, commit, passed, url, at }: Witness) {
  return (
    <p>
      {by} saw its checks {passed ? "pass" : "fail"} on <code>{commit.slice(0, 7)}</code> <Ago at={at} />
      {url && (
        <>
          {", in "}
          <a href={url} target="_blank" rel="noreferrer">
            this job
          </a>
        </>
      )}
    </p>
  );
}

export function HandoffSection({ handoff, isCurrent }: { handoff: Handoff; isCurrent: boolean }) {
  const { code, review } = handoff;
  const decision = review && `${capitalised(review.decision)} by ${review.by}${review.own_work ? " (own work)" : ""}`;
  return (
    <Section title={isCurrent ? "Handoff" : "Earlier handoff"}>
      <div class="panel padded stack">
        <p class="byline">
          <Actor name={handoff.by} /> <Ago at={handoff.at} />
          <span>Verdict then: {VERDICT_APPEARANCES[handoff.verdict].word.toLowerCase()}</span>
        </p>
        <MarkdownView text={handoff.what} />
        <FactList
          rows={[
            ["Says it checked", lines(handoff.checked)],
            ["Did not check", lines(handoff.not_checked)],
            ["Remaining", lines(handoff.remaining)],
            ["Refs", lines(handoff.refs.map(refText))],
            ["Witness", handoff.witness && <WitnessLine {...handoff.witness} />],
            ["Next", handoff.next.join(", ")],
            ["Amended by", handoff.amended_by && <RefLink id={handoff.amended_by} />],
            ["Code", code && <CodePosition {...code} />],
            ["Too big to keep", code?.omitted.join(", ")],
            ["Review", review?.message ? `${decision}: ${review.message}` : decision],
          ]}
        />
      </div>
    </Section>
  );
}
