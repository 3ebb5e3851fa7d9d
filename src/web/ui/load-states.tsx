import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { asRefusal, type Refusal } from "../data/data-api.ts";
import type { Query } from "../data/use-query.ts";
import { Icon, type IconName } from "./icon.tsx";
import { withLocalTimes } from "./time.tsx";

/** `hint` takes the place of the ledger's own, which is written for a terminal. */
export function Problem({ refusal, hint }: { refusal: Refusal | undefined; hint?: string }) {
  if (!refusal) return null;
  return (
    <div class="callout tone-bad problem" role="alert">
      <Icon name="unavailable" />
      <div>
        <p>{withLocalTimes(refusal.message)}</p>
        <p class="muted">{hint ?? refusal.hint}</p>
      </div>
    </div>
  );
}

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <p class="empty-title">{title}</p>
      {children && <p class="muted">{children}</p>}
    </div>
  );
}

export function Loading() {
  return (
    <div class="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

/** A query's answer; until there is one, a placeholder, or why there is none. */
export function Loaded<Data>({ query, children }: { query: Query<Data>; children(data: Data): ComponentChildren }) {
  const { data, refusal } = query;
  if (data !== undefined) return <>{children(data)}</>;
  if (!refusal) return <Loading />;
  if (refusal.code === "not_found")
    return (
      <Empty icon="search" title={refusal.message}>
        It may never have existed, or not be for you to read.
      </Empty>
    );
  return (
    <div class="failure">
      <Problem refusal={refusal} />
    </div>
  );
}

/** Keeps a fault in one page from taking the whole board with it. */
export function Contained({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary((thrown) => reportError(thrown));
  if (!error) return <>{children}</>;
  return (
    <div class="failure">
      <Problem refusal={asRefusal(error)} />
    </div>
  );
}
