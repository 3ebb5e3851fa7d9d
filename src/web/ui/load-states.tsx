import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { asRefusal, isReachable, type Refusal } from "../data/data-api.ts";
import { useObservable } from "../data/observable.ts";
import type { Query } from "../data/use-query.ts";
import { Icon, type IconName } from "./icon.tsx";
import { withLocalTimes } from "./time.tsx";

/** Once the server answers again, all that is left to say of its silence is that a write went unconfirmed. */
function Unconfirmed() {
  return (
    <div class="callout tone-warn problem" role="alert">
      <Icon name="question" />
      <div>
        <p>No answer came, so this may not have been saved.</p>
        <p class="muted">The server is back. Try again: nothing is saved twice.</p>
      </div>
    </div>
  );
}

/** `hint` replaces the refusal's own, where the form offers a better way out. */
export function RefusalNotice({ refusal, hint }: { refusal: Refusal | undefined; hint?: string }) {
  const isBack = useObservable(isReachable);
  if (!refusal) return null;
  if (refusal.code === "offline" && isBack) return refusal.isUnanswered ? <Unconfirmed /> : null;
  const advice = hint ?? refusal.hint;
  return (
    <div class="callout tone-bad problem" role="alert">
      <Icon name="unavailable" />
      <div>
        <p>{withLocalTimes(refusal.message)}</p>
        {advice && <p class="muted">{advice}</p>}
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
        {refusal.hint}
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
