// The first page: what waits for the person who is signed in.

import type { FunctionComponent } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { QUEUE_CODES } from "../../core/verdict/queue-codes.ts";
import type { Ask, Needs } from "../../ledger/board/needs.ts";
import type { Counted, TaskNeed } from "../../ledger/board/task-needs.ts";
import type { Item } from "../../ledger/notifications/items.ts";
import type { Query } from "../data/use-query.ts";
import { setParams } from "../navigation/navigation.ts";
import {
  type Appearance,
  QUEUE_APPEARANCES,
  STATUS_APPEARANCES,
  StatusIcon,
  VERDICT_APPEARANCES,
} from "../ui/badges.tsx";
import { keepFocusInList } from "../ui/focus.ts";
import { Empty, QueryResult } from "../ui/load-states.tsx";
import { LinkedText } from "../ui/ref-links.tsx";
import { useSteady } from "../ui/steady.ts";
import { Ago } from "../ui/time.tsx";
import { Page, Section } from "../ui/ui.tsx";
import { DefinitionNeed, MentionNeed, ProposalNeed } from "./asks.tsx";
import { OtherNeed } from "./other-needs.tsx";
import { ReviewQueue, useChosenReason } from "./review-queue.tsx";
import { BlockedNeed, TriageNeed } from "./task-need.tsx";

function group<Each extends TaskNeed | Ask>(
  appearance: Appearance,
  { total, items }: Counted<Each>,
  Row: FunctionComponent<Each>,
) {
  const keyOf = (item: TaskNeed | Ask) =>
    "code" in item ? `${item.code} ${item.id} ${item.at} ${item.message}` : item.task.id;
  return { look: appearance, total, rows: items.map((item) => <Row key={keyOf(item)} {...item} />) };
}

const groupsOf = (needs: Needs) =>
  [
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
          <li key={`${code} ${id} ${at} ${message}`}>
            <LinkedText text={message} /> <Ago at={at} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

/** Each reason narrows the queue to itself, and a second press widens it again. */
function Reasons({ queue }: Pick<Needs, "queue">) {
  const chosen = useChosenReason(queue);
  return (
    <>
      {QUEUE_CODES.filter((code) => queue.counts[code]).map((code) => (
        <button
          type="button"
          key={code}
          aria-pressed={code === chosen}
          onClick={() => setParams({ reason: code === chosen ? null : code.toLowerCase() })}
        >
          <StatusIcon {...QUEUE_APPEARANCES[code]} />
          <span class="grow">{QUEUE_APPEARANCES[code].word}</span>
          <span class="count">{queue.counts[code]}</span>
        </button>
      ))}
    </>
  );
}

function Sound({ count }: { count: number }) {
  if (count === 0) return null;
  return (
    <p class="sound muted">
      <StatusIcon {...VERDICT_APPEARANCES.verified} />
      <a href="/board?verdict=verified">
        {count === 1 ? "1 handoff is sound" : `${count.toLocaleString()} handoffs are sound`}
      </a>
    </p>
  );
}

function Waiting({ needs }: { needs: Needs }) {
  const [groups, { queue }] = [groupsOf(needs), needs];
  const list = useSteady<HTMLDivElement>();
  useLayoutEffect(() => (list.current ? keepFocusInList(list.current) : undefined), []);
  const jumpTo = (word: string) => document.querySelector(`section[aria-label="${word}"]`)?.scrollIntoView();
  return (
    <div class="needs">
      <div class="needs-list" ref={list}>
        {queue.total > 0 && <ReviewQueue queue={queue} />}
        {needs.total === 0 && (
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
        {needs.total > 0 && (
          <div class="menu">
            <Reasons queue={queue} />
            {groups.map(({ look: appearance, total }) => (
              <button type="button" key={appearance.word} onClick={() => jumpTo(appearance.word)}>
                <StatusIcon {...appearance} />
                <span class="grow">{appearance.word}</span>
                <span class="count">{total}</span>
              </button>
            ))}
          </div>
        )}
        <Sound count={queue.sound} />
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
