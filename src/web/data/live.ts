import { API } from "../../core/operation/protocol.ts";
import type { EventSummary } from "../../ledger/events/event-feed.ts";
import { RETRY_MS, refreshIdentity } from "./login.ts";
import { observable } from "./observable.ts";

/** The latest event, or `anything` if some may have been missed. The queries that it affects are read again. */
export const changes = observable<EventSummary | "anything">("anything");

export const connection = observable<"connecting" | "live" | "offline">("connecting");

/** Everything is read again this often, since a lease can lapse and access can narrow without an event. */
const REFRESH_MS = 60_000;

/** Follows the ledger's events while the tab is visible. Returns a function that stops following. */
export function followEvents(): () => void {
  let source: EventSource | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;

  function close(): void {
    clearTimeout(retry);
    source?.close();
  }

  // Each new stream makes every query read again, which covers any gap without a replay.
  function open(): void {
    close();
    // A browser allows six connections to a host, which the streams of hidden tabs would use up.
    if (document.hidden) return;
    source = new EventSource(`${API}/events`);
    source.addEventListener("ready", () => {
      connection.set("live");
      changes.set("anything");
    });
    source.addEventListener("message", ({ data }) => changes.set(JSON.parse(data)));
    source.addEventListener("end", reconnectLater);
    source.addEventListener("error", reconnectLater);
  }

  function reconnectLater(): void {
    close();
    connection.set("offline");
    retry = setTimeout(open, RETRY_MS);
    // An EventSource does not say why it was refused, so a call finds out whether the session has ended.
    refreshIdentity().catch(() => {});
  }

  function refresh(): void {
    if (document.hidden || connection.get() !== "live") return;
    changes.set("anything");
    refreshIdentity().catch(() => {});
  }

  const stopped = new AbortController();
  const { signal } = stopped;
  document.addEventListener("visibilitychange", open, { signal });
  addEventListener("online", open, { signal });
  addEventListener("offline", reconnectLater, { signal });
  addEventListener("focus", refresh, { signal });
  const refreshTimer = setInterval(refresh, REFRESH_MS);
  open();
  return () => {
    stopped.abort();
    clearInterval(refreshTimer);
    close();
    connection.set("connecting");
  };
}
