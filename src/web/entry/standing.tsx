import type { ComponentChildren } from "preact";
import type { MarkView } from "../../ledger/entries/marks.ts";
import { callOf } from "../data/data-api.ts";
import { useMayWrite } from "../data/login.ts";
import type { Tone } from "../ui/badges.tsx";
import { CallButton } from "../ui/form.tsx";
import { Icon, type IconName } from "../ui/icon.tsx";
import { LinkedText, RefLink } from "../ui/ref-links.tsx";
import { Ago } from "../ui/time.tsx";
import { EndDispute, type Entry, Verify } from "./entry-actions.tsx";

export function MarkLine({ verb, mark: { by, at, reason } }: { verb: string; mark: MarkView }) {
  return (
    <p>
      <strong>
        {verb} by <bdi>{by}</bdi>
      </strong>
      {reason && <LinkedText text={`: ${reason}`} />}{" "}
      <span class="muted">
        <Ago at={at} />
      </span>
    </p>
  );
}

function Callout(props: { tone: Tone; icon: IconName; action?: ComponentChildren; children: ComponentChildren }) {
  return (
    <div class={`callout standing tone-${props.tone}`}>
      <Icon name={props.icon} />
      <div class="row grow">
        <div class="stack tight beside-action">{props.children}</div>
        {props.action}
      </div>
    </div>
  );
}

/** Says why an entry cannot simply be relied on, beside what settles that. */
export function Standing({ entry }: { entry: Entry }) {
  const { id, version, status, retired, replaced_by, disputes, notices } = entry;
  const mayWrite = useMayWrite(entry.space);
  const told = (wanted: string) => notices.flatMap(({ code, message }) => (code === wanted ? message : []));
  const [unverified, unparsed] = [told("DEFINITION_UNVERIFIED"), told("DEFINITION_UNPARSED")];
  const bringBack = callOf("retire_source", { id, undo: true, if_version: version });
  return (
    <>
      {retired && (
        <Callout
          tone="plain"
          icon="cancelled"
          action={mayWrite && <CallButton call={bringBack}>Bring back</CallButton>}
        >
          <MarkLine verb="Retired" mark={retired} />
        </Callout>
      )}
      {replaced_by && (
        <Callout tone="warn" icon="stale">
          <p>
            <strong>This no longer holds.</strong> <RefLink id={replaced_by} /> has taken its place.
          </p>
        </Callout>
      )}
      {status === "disputed" && (
        <Callout tone="warn" icon="unavailable" action={mayWrite && <EndDispute entry={entry} />}>
          {disputes.map((mark) => (
            <MarkLine key={mark.by} verb="Disputed" mark={mark} />
          ))}
        </Callout>
      )}
      {unparsed.length > 0 ? (
        <Callout tone="bad" icon="unavailable">
          <p>{unparsed.join(" ")}</p>
          <p class="muted">Replace the note with one that is put right.</p>
        </Callout>
      ) : (
        unverified.length > 0 && (
          <Callout tone="ask" icon="question" action={mayWrite && <Verify id={id} version={version} />}>
            <p>{unverified.join(" ")}</p>
          </Callout>
        )
      )}
    </>
  );
}
