import { useState } from "preact/hooks";
import type { Finding } from "../../core/work/work-summary.ts";
import type { QuotationView } from "../../ledger/work/document/cited-sources.ts";
import type { WorkView } from "../../ledger/work/show-work.ts";
import type { Json } from "../../util/json/json.ts";
import { valueAt } from "../../util/json/pointer.ts";
import { clip } from "../../util/text/text.ts";
import { SourceStatusBadge, STATE_APPEARANCES, StatusIcon } from "../ui/badges.tsx";
import { revealInvisible } from "../ui/code-block.tsx";
import { LinkedText, RefLink } from "../ui/ref-links.tsx";
import { describeRule } from "./work-text.ts";

type Cited = Omit<QuotationView, "status"> & { status: string };

function whyNoQuote({ status, stillStands, asCited }: Cited): string | undefined {
  if (asCited !== undefined) return "As it was cited. Only a checkout can tell whether the file still says so.";
  if (status === "unavailable") return "The source is gone, or is not for you to read.";
  if (status !== "changed") return undefined;
  return stillStands
    ? "The source has changed since it was cited, but the quotation is still in it."
    : "The source has changed, and no longer holds the quotation.";
}

function Quotation({ cited }: { cited: Cited }) {
  return (
    <div class={cited.status === "current" ? "quotation" : "quotation doubted"}>
      {(cited.quote ?? cited.asCited) && <q>{cited.quote ?? cited.asCited}</q>}
      {cited.quote === undefined && <p class="muted">{whyNoQuote(cited)}</p>}
      <p class="row">
        <RefLink id={cited.ref} /> <SourceStatusBadge status={cited.status} />
      </p>
    </div>
  );
}

export function Findings({ findings }: { findings: Finding[] }) {
  return (
    <>
      {findings.map(({ id, status, message }) => (
        <p key={`${id} ${message}`} class="finding">
          <StatusIcon {...(status === "discrepancy" ? STATE_APPEARANCES.failed : STATE_APPEARANCES.stale)} />
          <span>
            <LinkedText text={message} />
          </span>
        </p>
      ))}
    </>
  );
}

interface Row {
  name: string;
  value: Json | undefined;
  demands: string[];
  sources: Cited[];
}

/** Lists the record's fields, and then the paths in the deliverable that have rules. */
export function rowsOf({ values, checks, citations, rules, artifact }: WorkView): Row[] {
  const fields = Object.entries(values).map(([name, value]) => ({
    name,
    value,
    demands: checks.filter(({ field, retired }) => field === name && !retired).map(describeRule),
    sources: citations.filter(({ field, retired }) => field === name && !retired),
  }));
  const places = [...new Set(rules.map(({ path }) => path))].map((name) => {
    const own = rules.filter(({ path }) => path === name);
    return {
      name,
      value: artifact?.value === undefined ? undefined : valueAt(artifact.value, name),
      demands: own.map(describeRule),
      sources: own.flatMap(({ source, selection }) => source ?? selection ?? []),
    };
  });
  return [...fields, ...places];
}

const VALUE_LENGTH = 300;

/** A long value is shown in part, until the reader asks for all of it. */
export function Value({ value }: { value: Json | undefined }) {
  const [isWhole, setWhole] = useState(false);
  const text = value === undefined ? "absent" : JSON.stringify(value);
  return (
    <>
      <strong class="value verbatim">
        {revealInvisible(isWhole ? JSON.stringify(value, null, 2) : clip(text, VALUE_LENGTH))}
      </strong>{" "}
      {text.length > VALUE_LENGTH && (
        <button type="button" class="link" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : "Show all"}
        </button>
      )}
    </>
  );
}

/** Shows each value beside its sources. */
export function Values({ rows, findings }: { rows: Row[]; findings: Finding[] }) {
  return (
    <ul class="panel rows values">
      {rows.map(({ name, value, demands, sources }) => (
        <li key={name}>
          <div class="stack tight">
            <p>
              <span class="muted">{name || "/"}</span> <Value value={value} />
            </p>
            {demands.map((demand) => (
              <p key={demand} class="muted">
                Rule: it {demand}
              </p>
            ))}
            <Findings findings={findings.filter(({ path }) => path === name)} />
          </div>
          <div class="stack tight">
            {sources.length === 0 && <p class="muted">No source is cited.</p>}
            {sources.map((cited, place) => (
              <Quotation key={place} cited={cited} />
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}
