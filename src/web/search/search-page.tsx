// The search page.

import { useState } from "preact/hooks";
import { LIMITS } from "../../core/input/limits.ts";
import type { TaskStatus } from "../../core/task/task.ts";
import type { EntryLine } from "../../ledger/posts/posts.ts";
import type { Found } from "../../ledger/search/search.ts";
import { plural } from "../../util/text/text.ts";
import { useQuery } from "../data/use-query.ts";
import { pagePathOf, useAddress, withParams } from "../navigation/navigation.ts";
import { useSpaces } from "../navigation/space-switcher.tsx";
import { Actor, Badge, capitalised, SourceStatusBadge, STATUS_APPEARANCES } from "../ui/badges.tsx";
import { Empty, QueryResult } from "../ui/load-states.tsx";
import { RefLink } from "../ui/ref-links.tsx";
import { SearchField } from "../ui/search-field.tsx";
import { Ago } from "../ui/time.tsx";
import { More, Page } from "../ui/ui.tsx";

const FIRST_HITS = 30;

const EXAMPLES = [
  ["kind:decision", "What was decided"],
  ["is:unanswered", "Questions that wait for an answer"],
  ["kind:task status:open owner:me", "Your open tasks"],
  ["from:my-agent after:1d", "What your agents wrote in the last day"],
  ["is:archived", "Archived tasks"],
];

function Hit({ id, kind, status, text, match, why, by, at, task }: EntryLine) {
  return (
    <li class="hit stack tight" data-item>
      <a href={pagePathOf(id)}>{text || id}</a>
      {match && <p class="muted">{match.line === null ? match.text : `Line ${match.line}: ${match.text}`}</p>}
      {why && <p class="muted">Why: {why}</p>}
      <p class="byline">
        <span class="id">{id}</span>
        {kind === "task" ? (
          <Badge {...STATUS_APPEARANCES[status as TaskStatus]} />
        ) : (
          <span class="tag">{capitalised(kind)}</span>
        )}
        {kind !== "task" && kind !== "session" && <SourceStatusBadge status={status} />}
        {task && <span>on {task}</span>}
        <Actor name={by} />
        <Ago at={at} />
      </p>
    </li>
  );
}

function Results({ q }: { q: string }) {
  const [limit, setLimit] = useState(FIRST_HITS);
  const { param } = useSpaces();
  const query = useQuery("search", { q, limit, space: /\bspace:/.test(q) ? undefined : param }, () => false);
  return (
    <QueryResult query={query}>
      {(found) => {
        const { total, items, zero = [] } = found as Extract<Found, { output: "hits" }>;
        if (total === 0)
          return (
            <Empty icon="search" title="No hits">
              {zero.length > 1
                ? `Each alone finds: ${zero.map((term) => `${term.word} ${term.total}`).join(", ")}.`
                : "Search goes by whole words. Try a word's start with *."}
            </Empty>
          );
        return (
          <>
            <p class="muted" role="status">
              {plural(total, "hit")}, newest first
            </p>
            <ol class="panel rows">
              {items.map((hit) => (
                <Hit key={hit.id} {...hit} />
              ))}
            </ol>
            <More shown={items.length} total={total} most={LIMITS.columnCards} onMore={setLimit} />
          </>
        );
      }}
    </QueryResult>
  );
}

function Examples() {
  const { param } = useSpaces();
  return (
    <>
      <p class="muted">
        Words, <code>"a phrase"</code>, <code>either|or</code>, <code>-without</code>, <code>start*</code>, an id, or a
        qualifier:
      </p>
      <ul class="panel rows compact">
        {EXAMPLES.map(([q, meaning]) => (
          <li key={q} class="row spread" data-item>
            <a href={withParams("/search", { space: param, q })}>{meaning}</a>
            <code>{q}</code>
          </li>
        ))}
      </ul>
    </>
  );
}

export function SearchPage() {
  const q = useAddress().searchParams.get("q")?.trim() ?? "";
  return (
    <Page title="Search">
      <SearchField label="Search tasks, notes, messages and files" takesFocus />
      {/^\D/.test(q) && pagePathOf(q) && (
        <p class="panel padded" data-item>
          Open <RefLink id={q} />
        </p>
      )}
      {q ? <Results q={q} /> : <Examples />}
    </Page>
  );
}
