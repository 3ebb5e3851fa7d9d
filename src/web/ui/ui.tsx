// The components that pages are built from.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Query } from "../data/use-query.ts";
import { useTitle } from "../navigation/navigation.ts";
import { Loaded } from "./load-states.tsx";

interface PageProps {
  title: string;
  /** Beside the title. */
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

/** The page of one thing, which has only its id for a title until it has been read. */
export function ThingPage<Data>(props: { id: string; query: Query<Data>; children(data: Data): ComponentChildren }) {
  const { id, query, children } = props;
  const content = <Loaded query={query}>{children}</Loaded>;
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

export type Fact = [label: string, value: ComponentChildren];

/** Label and value, for each value that there is. */
export function Facts({ rows }: { rows: Fact[] }) {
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

/** Its content is not rendered, and so not fetched, until it is opened. */
export function Fold(props: { summary: ComponentChildren; startsOpen?: boolean; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(props.startsOpen ?? false);
  return (
    <details class="fold" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{props.summary}</summary>
      {isOpen && <div class="stack">{props.children}</div>}
    </details>
  );
}

/** Ends a list that is cut, with the way to more of it. `most` is the longest that it can be. */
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
