// The frame around every page: top bar, routes, shortcuts and sign-in.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { SpaceView } from "../../ledger/spaces/spaces.ts";
import { connection, followEvents } from "../data/live.ts";
import { session } from "../data/login.ts";
import { useObservable } from "../data/observable.ts";
import { useQuery } from "../data/use-query.ts";
import { refAtPath, useAddress } from "../navigation/navigation.ts";
import { SpacesContext, useChosenSpace } from "../navigation/space-switcher.tsx";
import { closeDialog, DialogOutlet } from "../ui/dialog.tsx";
import { Icon } from "../ui/icon.tsx";
import { ErrorBoundary, QueryResult } from "../ui/load-states.tsx";
import { Route } from "./page-routes.tsx";
import { useShortcuts } from "./shortcuts.tsx";
import { SignIn, Unreachable } from "./sign-in-page.tsx";
import { Toasts } from "./toasts.tsx";
import { TopBar } from "./top-bar.tsx";

const MOST_SPACES = 1000;

export function App() {
  const current = useObservable(session);
  switch (current.state) {
    case "unknown":
      return null;
    case "unreachable":
      return <Unreachable refusal={current.refusal} />;
    case "signed-out":
      return <SignIn refusal={current.refusal} />;
    case "signed-in":
      return <SignedIn key={current.me.name} />;
  }
}

function SignedIn() {
  useLayoutEffect(followEvents, []);
  const spaces = useQuery("list_spaces", { limit: MOST_SPACES }, ({ type }) => type === "space_created");
  return <QueryResult query={spaces}>{({ items }) => <Frame all={items} />}</QueryResult>;
}

function Frame({ all }: { all: SpaceView[] }) {
  const spaces = useChosenSpace(all);
  const { pathname } = useAddress();
  const needs = useQuery("needs_me", {});
  const isOffline = useObservable(connection) === "offline";
  const main = useRef<HTMLElement>(null);
  useShortcuts(spaces);

  // It is what scrolls, so the keyboard needs it to have the focus.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) main.current?.focus();
  }, []);

  // A new page resets both the scroll position and the keyboard focus.
  useLayoutEffect(
    () => () => {
      closeDialog();
      main.current?.scrollTo(0, 0);
      if (!main.current?.contains(document.activeElement)) main.current?.focus();
    },
    [pathname],
  );

  return (
    <SpacesContext.Provider value={spaces}>
      <div class="frame">
        <button type="button" class="button skip" onClick={() => main.current?.focus()}>
          Skip to the page
        </button>
        <TopBar needs={needs.data?.total ?? 0} />
        {isOffline && (
          <p class="outage" role="alert">
            <Icon name="unavailable" /> The server cannot be reached, so this may be out of date. Trying again…
          </p>
        )}
        <main ref={main} tabIndex={-1}>
          <ErrorBoundary key={refAtPath(pathname) ? pathname : `${pathname} ${spaces.current}`}>
            <Route path={pathname} needs={needs} />
          </ErrorBoundary>
        </main>
      </div>
      <DialogOutlet />
      <Toasts />
    </SpacesContext.Provider>
  );
}
