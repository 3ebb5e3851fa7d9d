import { connection } from "../data/live.ts";
import { signOut, useMayWrite, useMe } from "../data/login.ts";
import { useObservable } from "../data/observable.ts";
import { useAction } from "../data/use-action.ts";
import { useAddress, withParams } from "../navigation/navigation.ts";
import { SpaceSwitcher, useSpaces } from "../navigation/space-switcher.tsx";
import { NewTask } from "../task/task-form.tsx";
import { Avatar } from "../ui/badges.tsx";
import { Dialog, openDialog } from "../ui/dialog.tsx";
import { Icon } from "../ui/icon.tsx";
import { RefusalNotice } from "../ui/load-states.tsx";
import { MAIN_PAGES } from "./main-pages.ts";
import { ShortcutList } from "./shortcuts.tsx";
import { applyTheme, THEMES, theme } from "./theme.ts";

const CONNECTION_WORDS = { connecting: "Connecting", live: "Live", offline: "Offline" };

export function TopBar({ needs }: { needs: number }) {
  const { pathname } = useAddress();
  const { current, param } = useSpaces();
  const state = useObservable(connection);
  const mayWrite = useMayWrite(current);
  const name = useMe()?.name ?? "";
  return (
    <header class="top-bar">
      <a class="brand" href="/">
        <img src="/icon.svg" alt="" width="20" height="20" />
        <span class="roomy-only">Vouch</span>
      </a>
      <SpaceSwitcher />
      <nav aria-label="Pages">
        {MAIN_PAGES.map(({ path, name, icon }) => (
          <a key={path} href={withParams(path, { space: param })} aria-current={pathname === path && "page"}>
            <Icon name={icon} />
            {name}
            {path === "/" && needs > 0 && <span class="count">{needs}</span>}
          </a>
        ))}
      </nav>
      <span class={`connection ${state}`}>
        <span class="roomy-only">{CONNECTION_WORDS[state]}</span>
      </span>
      <a class="button search-link" href={withParams("/search", { space: param })}>
        <Icon name="search" />
        <span class="wide-only">Search</span>
        <kbd>/</kbd>
      </a>
      {mayWrite ? (
        <button type="button" class="button primary" onClick={() => openDialog(<NewTask />)}>
          <Icon name="plus" />
          <span class="wide-only">New task</span>
        </button>
      ) : (
        <span class="tag">Read-only</span>
      )}
      <button
        type="button"
        class="button quiet square"
        aria-label={`Settings of ${name}`}
        onClick={() => openDialog(<Settings name={name} />)}
      >
        <Avatar name={name} />
      </button>
    </header>
  );
}

function Settings({ name }: { name: string }) {
  const chosen = useObservable(theme);
  const { run, refusal } = useAction();
  return (
    <Dialog title={`Signed in as ${name}`}>
      <div class="row spread">
        <fieldset class="segments" aria-label="Theme">
          {THEMES.map((option) => (
            <button type="button" key={option} aria-pressed={option === chosen} onClick={() => applyTheme(option)}>
              {option}
            </button>
          ))}
        </fieldset>
        <button type="button" class="button" onClick={() => run(signOut)}>
          Sign out
        </button>
      </div>
      <RefusalNotice refusal={refusal} />
      <ShortcutList />
    </Dialog>
  );
}
