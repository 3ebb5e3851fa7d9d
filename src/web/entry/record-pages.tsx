import { trailText } from "../../wording/trail-text.ts";
import { useShown } from "../data/use-query.ts";
import { withParams } from "../navigation/navigation.ts";
import { Actor, capitalised } from "../ui/badges.tsx";
import { LinkedText, RefLink } from "../ui/ref-links.tsx";
import { Ago } from "../ui/time.tsx";
import { DetailPage, FactList, type FactRow, Page } from "../ui/ui.tsx";

function Sheet({ title, rows }: { title: string; rows: FactRow[] }) {
  return (
    <Page title={title}>
      <div class="panel padded">
        <FactList rows={rows} />
      </div>
    </Page>
  );
}

export function ReportPage({ id }: { id: string }) {
  return (
    <DetailPage id={id} query={useShown<"report">({ id }, ({ type }) => type === "reported")}>
      {({ by, at, trail, about, revised_by }) => (
        <Sheet
          title={`Report by ${by}`}
          rows={[
            ["Id", id],
            ["Filed", <Ago at={at} />],
            ["About", about.length > 0 && <LinkedText text={about.join(", ")} />],
            ["Says", <LinkedText text={trailText(trail)} />],
            ["Corrected by", revised_by && <RefLink id={revised_by} />],
          ]}
        />
      )}
    </DetailPage>
  );
}

export function SessionPage({ id }: { id: string }) {
  return (
    <DetailPage id={id} query={useShown<"session">({ id })}>
      {({ actor, kind, name, harness, works_for, presence, last_seen }) => (
        <Sheet
          title={`Session of ${actor}`}
          rows={[
            ["Id", id],
            [capitalised(kind), <Actor name={actor} />],
            ["Name", name],
            ["Harness", harness],
            ["Works for", works_for],
            ["Presence", capitalised(presence)],
            ["Last seen", <Ago at={last_seen} />],
            ["Writing", <a href={withParams("/search", { q: `from:${id}` })}>All that it wrote</a>],
          ]}
        />
      )}
    </DetailPage>
  );
}
