import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { asRefusal, type Refusal } from "../data/data-api.ts";
import type { Query } from "../data/use-query.ts";
import { Icon, type IconName } from "./icon.tsx";
import { withLocalTimes } from "./time.tsx";

/** `hint` replaces the ledger's own hint, which is written for a terminal. */
export function RefusalNotice({ refusal, hint }: { refusal: Refusal | undefined; hint?: string }) {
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

/** Renders a query's answer. Until there is one, it shows a placeholder or the refusal. */
export function QueryResult<Data>({
  query,
  children,
}: {
  query: Query<Data>;
  children(data: Data): ComponentChildren;
}) {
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
      <RefusalNotice refusal={refusal} />
    </div>
  );
}

/** Keeps an error in one page from breaking the whole board. */
export function ErrorBoundary({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary((thrown) => reportError(thrown));
  if (!error) return <>{children}</>;
  return (
    <div class="failure">
      <RefusalNotice refusal={asRefusal(error)} />
    </div>
  );
}
