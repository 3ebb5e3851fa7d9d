// The components that pages are built from.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Query } from "../data/use-query.ts";
import { useTitle } from "../navigation/navigation.ts";
import { usePageSpace } from "../navigation/space-switcher.tsx";
import { QueryResult } from "./load-states.tsx";

interface PageProps {
  title: string;
  /** Controls to show beside the title. */
  tools?: ComponentChildren;
  /** Whether it takes the whole window and does its own scrolling. */
  isFull?: boolean;
  children: ComponentChildren;
}

export function Page({ title, tools, isFull, children }: PageProps) {
  useTitle(title);
  return (
    <div class={isFull ? "page full" : "page"}>
      <div class="page-head">
        <h1>{title}</h1>
        {tools}
      </div>
      {children}
    </div>
  );
}

/** The page of one task or entry. Its id is the title until it has loaded. */
export function DetailPage<Data>(props: { id: string; query: Query<Data>; children(data: Data): ComponentChildren }) {
  const { id, query, children } = props;
  usePageSpace((query.data as { space?: string | null } | undefined)?.space ?? undefined);
  const content = <QueryResult query={query}>{children}</QueryResult>;
  return query.data === undefined ? <Page title={id}>{content}</Page> : content;
}

interface SectionProps {
  title: string;
  count?: number;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, count, tools, children }: SectionProps) {
  return (
    <section class="section" aria-label={title}>
      <div class="section-head">
        <h2>{title}</h2>
        {count !== undefined && <span class="count">{count}</span>}
        {tools}
      </div>
      {children}
    </section>
  );
}

export type FactRow = [label: string, value: ComponentChildren];

/** Shows labels and values, skipping the rows without a value. */
export function FactList({ rows }: { rows: FactRow[] }) {
  const present = rows.filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
  return (
    <dl class="facts">
      {present.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A disclosure whose content is not rendered, and so not fetched, until it is opened. */
export function Fold(props: { summary: ComponentChildren; startsOpen?: boolean; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(props.startsOpen ?? false);
  return (
    <details class="fold" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{props.summary}</summary>
      {isOpen && <div class="stack">{props.children}</div>}
    </details>
  );
}

/** Ends a truncated list with a button for more. `most` is the list's greatest length. */
export function More(props: { shown: number; total: number; most: number; onMore(size: number): void }) {
  const { shown, total, most, onMore } = props;
  if (shown >= total) return null;
  const rest = (total - shown).toLocaleString();
  if (shown >= most) return <p class="more muted">{rest} more. Search or filter to reach them.</p>;
  return (
    <button type="button" class="button quiet more" onClick={() => onMore(Math.min(most, 2 * shown))}>
      Show more ({rest})
    </button>
  );
}
