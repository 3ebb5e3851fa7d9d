import { useState } from "preact/hooks";
import type { Finding } from "../../core/work/work-summary.ts";
import type { CitedValue } from "../../ledger/work/document/cited-values.ts";
import type { QuotationView } from "../../ledger/work/document/quotations.ts";
import type { Json } from "../../util/json/json.ts";
import { clip } from "../../util/text/text.ts";
import { SourceStatusBadge, STATE_APPEARANCES, StatusIcon } from "../ui/badges.tsx";
import { revealInvisible } from "../ui/code-block.tsx";
import { LinkedText, RefLink } from "../ui/ref-links.tsx";

/** The board can open no file, which is no reason to doubt one. */
export const isOutOfReach = ({ status, asCited }: QuotationView) => status === "unavailable" && asCited !== undefined;

function whyNoQuote(cited: QuotationView): string | undefined {
  const { status, stillStands } = cited;
  if (isOutOfReach(cited)) return "As it was cited. Only a checkout can tell whether the file still says so.";
  if (status === "unavailable") return "The source is gone, or is not for you to read.";
  if (status !== "changed") return undefined;
  return stillStands
    ? "The source has changed since it was cited, but the quotation is still in it."
    : "The source has changed, and no longer holds the quotation.";
}

function Quotation({ cited }: { cited: QuotationView }) {
  return (
    <div class={cited.status === "current" || isOutOfReach(cited) ? "quotation" : "quotation doubted"}>
      {(cited.quote ?? cited.asCited) && <q>{cited.quote ?? cited.asCited}</q>}
      {cited.quote === undefined && <p class="muted">{whyNoQuote(cited)}</p>}
      <p class="row">
        <RefLink id={cited.ref} /> {!isOutOfReach(cited) && <SourceStatusBadge status={cited.status} />}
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
export function Values({ rows, findings }: { rows: CitedValue[]; findings: Finding[] }) {
  return (
    <ul class="panel rows values">
      {rows.map(({ name, value, rules, sources }) => (
        <li key={name}>
          <div class="stack tight">
            <p>
              <span class="muted">{name || "/"}</span> <Value value={value} />
            </p>
            {rules.map((rule) => (
              <p key={rule} class="muted">
                Rule: it {rule}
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
