import { useState } from "preact/hooks";
import { LIMITS } from "../../core/input/limits.ts";
import type { TaskStatus } from "../../core/task/task.ts";
import type { ImpactLine } from "../../ledger/knowledge/impact.ts";
import { plural } from "../../util/text/text.ts";
import { useQuery } from "../data/use-query.ts";
import { pagePathOf } from "../navigation/navigation.ts";
import { Badge, capitalised, SourceStatusBadge, STATUS_APPEARANCES } from "../ui/badges.tsx";
import { QueryResult } from "../ui/load-states.tsx";
import { RefLink } from "../ui/ref-links.tsx";
import { More, Section } from "../ui/ui.tsx";

const FIRST_SHOWN = 10;

function Dependant({ line: { id, kind, text, status, via, uses } }: { line: ImpactLine }) {
  return (
    <li class="hit stack tight" data-item>
      <a href={pagePathOf(id)}>{text}</a>
      <p class="byline">
        <span class="id">{id}</span>
        {kind === "task" ? (
          <Badge {...STATUS_APPEARANCES[status as TaskStatus]} />
        ) : (
          <>
            <span class="tag">{capitalised(kind)}</span>
            <SourceStatusBadge status={status} />
          </>
        )}
        {via && (
          <span>
            through <RefLink id={via} />
          </span>
        )}
        {uses.length > 0 && <span>used in {plural(uses.length, "place")} of its work</span>}
      </p>
    </li>
  );
}

/** The tasks and notes that would be affected if a source were wrong. */
export function Dependants({ id }: { id: string }) {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const query = useQuery("impact", { id, limit }, ({ type }) => !["run_began", "ran", "judged"].includes(type));
  return (
    <Section title="What rests on it" count={query.data?.total || undefined}>
      <QueryResult query={query}>
        {({ items, total }) =>
          total === 0 ? (
            <p class="muted">No task or note names or cites it.</p>
          ) : (
            <>
              <ul class="panel rows compact">
                {items.map((line) => (
                  <Dependant key={line.id} line={line} />
                ))}
              </ul>
              <More shown={items.length} total={total} most={LIMITS.columnCards} onMore={setLimit} />
            </>
          )
        }
      </QueryResult>
    </Section>
  );
}
