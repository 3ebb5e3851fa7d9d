// The first page: what waits for the person who is signed in.

import type { FunctionComponent } from "preact";
import type { Ask, Needs } from "../../ledger/board/needs.ts";
import type { Some, TaskNeed } from "../../ledger/board/task-needs.ts";
import type { Item } from "../../ledger/notifications/items.ts";
import type { Query } from "../data/use-query.ts";
import { type Look, Mark, REGRESSED, STATUSES } from "../ui/badges.tsx";
import { Empty, Loaded } from "../ui/load-states.tsx";
import { Linked } from "../ui/ref-links.tsx";
import { Ago } from "../ui/time.tsx";
import { Page, Section } from "../ui/ui.tsx";
import { Definition, Mention, Other, Proposal } from "./asks.tsx";
import { Blocked, Regression, Review, Triage } from "./task-need.tsx";

function sort<Each extends TaskNeed | Ask>(look: Look, { total, items }: Some<Each>, Row: FunctionComponent<Each>) {
  const keyOf = (item: TaskNeed | Ask) => ("code" in item ? `${item.code} ${item.id} ${item.at}` : item.task.id);
  return { look, total, rows: items.map((item) => <Row key={keyOf(item)} {...item} />) };
}

const sortsOf = (needs: Needs) =>
  [
    sort({ ...STATUSES.review, word: "Handoffs to review" }, needs.reviews, Review),
    sort({ ...REGRESSED, word: "Regressions" }, needs.regressions, Regression),
    sort({ ...STATUSES.blocked, word: "Blocked tasks" }, needs.blocked, Blocked),
    sort({ word: "Mentions", icon: "talk", tone: "busy" }, needs.mentions, Mention),
    sort({ word: "Definitions to verify", icon: "verified", tone: "ask" }, needs.definitions, Definition),
    sort({ word: "Proposals to confirm", icon: "question", tone: "ask" }, needs.proposals, Proposal),
    sort({ ...STATUSES.triage, word: "Tasks to admit" }, needs.triage, Triage),
    sort({ word: "Also for you", icon: "inbox", tone: "plain" }, needs.others, Other),
  ].filter(({ total }) => total > 0);

function Items({ title, items }: { title: string; items: Item[] }) {
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      <ul class="news">
        {items.map(({ id, code, at, message }) => (
          <li key={`${code} ${id} ${at}`}>
            <Linked text={message} /> <Ago at={at} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Waiting({ needs }: { needs: Needs }) {
  const sorts = sortsOf(needs);
  const jumpTo = (word: string) => document.querySelector(`section[aria-label="${word}"]`)?.scrollIntoView();
  return (
    <div class="needs">
      <div class="needs-list">
        {sorts.length === 0 && (
          <Empty icon="tick" title="Nothing needs you">
            Handoffs to review, blocked tasks and questions come here as they arise. <a href="/board">See the board</a>
          </Empty>
        )}
        {sorts.map(({ look, total, rows }) => (
          <Section key={look.word} title={look.word} count={total}>
            <ul class="panel rows">{rows}</ul>
            {total > rows.length && <p class="muted">{total - rows.length} more follow as you settle these.</p>}
          </Section>
        ))}
      </div>
      <aside class="needs-side" aria-label="Summary">
        {sorts.length > 0 && (
          <div class="menu">
            {sorts.map(({ look, total }) => (
              <button type="button" key={look.word} onClick={() => jumpTo(look.word)}>
                <Mark {...look} />
                <span class="grow">{look.word}</span>
                <span class="count">{total}</span>
              </button>
            ))}
          </div>
        )}
        <Items title="Reminders" items={needs.reminders} />
        <Items title="Latest news" items={needs.news} />
      </aside>
    </div>
  );
}

export function NeedsPage({ query }: { query: Query<Needs> }) {
  return (
    <Page title="Needs you">
      <Loaded query={query}>{(needs) => <Waiting needs={needs} />}</Loaded>
    </Page>
  );
}
