// The first page: what waits for the person who is signed in.

import type { FunctionComponent } from "preact";
import type { Ask, Needs } from "../../ledger/board/needs.ts";
import type { Counted, TaskNeed } from "../../ledger/board/task-needs.ts";
import type { Item } from "../../ledger/notifications/items.ts";
import type { Query } from "../data/use-query.ts";
import { type Appearance, REGRESSED, STATUS_APPEARANCES, StatusIcon } from "../ui/badges.tsx";
import { Empty, QueryResult } from "../ui/load-states.tsx";
import { LinkedText } from "../ui/ref-links.tsx";
import { Ago } from "../ui/time.tsx";
import { Page, Section } from "../ui/ui.tsx";
import { DefinitionNeed, MentionNeed, OtherNeed, ProposalNeed } from "./asks.tsx";
import { BlockedNeed, RegressionNeed, ReviewNeed, TriageNeed } from "./task-need.tsx";

function group<Each extends TaskNeed | Ask>(
  appearance: Appearance,
  { total, items }: Counted<Each>,
  Row: FunctionComponent<Each>,
) {
  const keyOf = (item: TaskNeed | Ask) => ("code" in item ? `${item.code} ${item.id} ${item.at}` : item.task.id);
  return { look: appearance, total, rows: items.map((item) => <Row key={keyOf(item)} {...item} />) };
}

const groupsOf = (needs: Needs) =>
  [
    group({ ...STATUS_APPEARANCES.review, word: "Handoffs to review" }, needs.reviews, ReviewNeed),
    group({ ...REGRESSED, word: "Regressions" }, needs.regressions, RegressionNeed),
    group({ ...STATUS_APPEARANCES.blocked, word: "Blocked tasks" }, needs.blocked, BlockedNeed),
    group({ word: "Mentions", icon: "talk", tone: "busy" }, needs.mentions, MentionNeed),
    group({ word: "Definitions to verify", icon: "verified", tone: "ask" }, needs.definitions, DefinitionNeed),
    group({ word: "Proposals to confirm", icon: "question", tone: "ask" }, needs.proposals, ProposalNeed),
    group({ ...STATUS_APPEARANCES.triage, word: "Tasks to admit" }, needs.triage, TriageNeed),
    group({ word: "Also for you", icon: "inbox", tone: "plain" }, needs.others, OtherNeed),
  ].filter(({ total }) => total > 0);

function Items({ title, items }: { title: string; items: Item[] }) {
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      <ul class="news">
        {items.map(({ id, code, at, message }) => (
          <li key={`${code} ${id} ${at}`}>
            <LinkedText text={message} /> <Ago at={at} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Waiting({ needs }: { needs: Needs }) {
  const groups = groupsOf(needs);
  const jumpTo = (word: string) => document.querySelector(`section[aria-label="${word}"]`)?.scrollIntoView();
  return (
    <div class="needs">
      <div class="needs-list">
        {groups.length === 0 && (
          <Empty icon="tick" title="Nothing needs you">
            Handoffs to review, blocked tasks and questions come here as they arise. <a href="/board">See the board</a>
          </Empty>
        )}
        {groups.map(({ look: appearance, total, rows }) => (
          <Section key={appearance.word} title={appearance.word} count={total}>
            <ul class="panel rows">{rows}</ul>
            {total > rows.length && <p class="muted">{total - rows.length} more follow as you settle these.</p>}
          </Section>
        ))}
      </div>
      <aside class="needs-side" aria-label="Summary">
        {groups.length > 0 && (
          <div class="menu">
            {groups.map(({ look: appearance, total }) => (
              <button type="button" key={appearance.word} onClick={() => jumpTo(appearance.word)}>
                <StatusIcon {...appearance} />
                <span class="grow">{appearance.word}</span>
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
      <QueryResult query={query}>{(needs) => <Waiting needs={needs} />}</QueryResult>
    </Page>
  );
}
