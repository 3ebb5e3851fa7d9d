import { API } from "../../core/operation/protocol.ts";
import type { EventSign } from "../../ledger/events/event-feed.ts";
import { identify } from "./login.ts";
import { store } from "./observable.ts";

/** The latest event, or `anything` where some may have been missed. Whatever it touches is read again. */
export const changes = store<EventSign | "anything">("anything");

export const connection = store<"connecting" | "live" | "offline">("connecting");

export const RETRY_MS = 2000;

/** A lease lapses, and access narrows, without an event. */
const REFRESH_MS = 60_000;

/** Follows the ledger's events while the tab is in view. Returns the function that stops. */
export function followEvents(): () => void {
  let source: EventSource | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;

  function close(): void {
    clearTimeout(retry);
    source?.close();
  }

  // Each stream starts afresh and everything is read again, which also covers a gap too long to replay.
  function open(): void {
    close();
    // A browser has six connections to a host, which the streams of forgotten tabs would use up.
    if (document.hidden) return;
    source = new EventSource(`${API}/events`);
    source.addEventListener("ready", () => {
      connection.set("live");
      changes.set("anything");
    });
    source.addEventListener("message", ({ data }) => changes.set(JSON.parse(data)));
    source.addEventListener("end", lose);
    source.addEventListener("error", lose);
  }

  function lose(): void {
    close();
    connection.set("offline");
    retry = setTimeout(open, RETRY_MS);
    // A stream does not say why it was refused.
    identify().catch(() => {});
  }

  function refresh(): void {
    if (document.hidden || connection.get() !== "live") return;
    changes.set("anything");
    identify().catch(() => {});
  }

  const stopped = new AbortController();
  const { signal } = stopped;
  document.addEventListener("visibilitychange", open, { signal });
  addEventListener("online", open, { signal });
  addEventListener("offline", lose, { signal });
  addEventListener("focus", refresh, { signal });
  const slowly = setInterval(refresh, REFRESH_MS);
  open();
  return () => {
    stopped.abort();
    clearInterval(slowly);
    close();
    connection.set("connecting");
  };
}
